"""TLS contexts that trust the system's certificate authorities, or one that the user names."""

import base64
import os
import ssl
from pathlib import Path

from core.errors import SidelongError
from core.runtime.home import full_path
from core.runtime.private_files import file_errors

MAX_FILE_BYTES = 1_000_000  # four times a bundle of all the public authorities


def read_authority(file: str | Path) -> str:
    """The certificates in a PEM or DER file, as one line of base64 to store. A private key in it is left out."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding

    path = full_path(file)
    with file_errors("read", path), path.open("rb") as opened:
        content = opened.read(MAX_FILE_BYTES)
    try:
        is_pem = b"-----BEGIN" in content
        found = x509.load_pem_x509_certificates(content) if is_pem else [x509.load_der_x509_certificate(content)]
    except ValueError:
        raise SidelongError(f"{path} holds no certificate. Name the authority's .crt, .cer or .pem file.") from None
    return base64.b64encode(b"".join(each.public_bytes(Encoding.DER) for each in found)).decode()


def tls_context(authority: str = "") -> ssl.SSLContext:
    """A client's context that trusts only `authority`, from `read_authority`, or by default the system's store.

    It checks the chain, the dates and the host's name. It leaves out the strict checks of Python 3.13's default
    context, which refuse most authorities made with a plain `openssl req -x509`.
    """
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # the authority may be an intermediate one
    if authority:
        context.load_verify_locations(cadata=base64.b64decode(authority))
    elif os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):  # truststore reads these on Linux only
        context.load_default_certs()
    else:
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return context
