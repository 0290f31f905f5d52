"""A destination whose certificate comes from the site's own authority."""

import gc
import ssl

import pytest

from core.errors import SidelongError
from core.kiosk.delivery.destination import DeliveryError
from core.kiosk.delivery.destinations import DESTINATIONS, configured, prepare, send_test
from core.runtime.certificates import read_authority, tls_context
from tests.support.certificates import private_authority
from tests.support.receivers import RECEIVERS


# After a failed handshake paho leaves its socket to be closed by the last reference.
@pytest.mark.filterwarnings("ignore:unclosed:ResourceWarning")
@pytest.mark.parametrize("name", DESTINATIONS)
def test_a_named_authority_is_kept_in_the_gallery_and_is_the_only_one_trusted(gallery, name, tmp_path):
    authority, certificate = private_authority(tmp_path)
    with RECEIVERS[name](certificate) as receiver:
        receiver.set_up(gallery, authority=str(authority))
        authority.unlink()  # as on another kiosk
        receiver.set_up(gallery, authority=str(authority))
        send_test(gallery, name, configured(gallery, name))
        assert len(receiver.wait_for("test")) == 1
        for other in "", str(private_authority(tmp_path / "other")[0]):
            with pytest.raises(DeliveryError, match="not trusted"):
                send_test(gallery, name, prepare(gallery, name, {"authority": other}))
    gc.collect()


def test_the_strict_checks_that_refuse_a_plain_authority_are_off(tmp_path):
    for context in tls_context(), tls_context(read_authority(private_authority(tmp_path)[0])):
        assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, True)
        assert not context.verify_flags & ssl.VERIFY_X509_STRICT


def test_an_authority_reads_the_same_from_pem_and_der_and_never_with_a_key(tmp_path):
    _, with_key = private_authority(tmp_path)
    pem = with_key.read_text().partition("-----BEGIN PRIVATE")[0]
    (der := tmp_path / "ca.cer").write_bytes(ssl.PEM_cert_to_DER_cert(pem))
    assert read_authority(with_key) == read_authority(der)
    der.write_text("<html>Not found</html>")
    with pytest.raises(SidelongError, match="holds no certificate"):
        read_authority(der)
