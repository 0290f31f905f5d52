"""A private authority and a server's certificate, as bare as Mosquitto's manual makes them with `openssl`."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def _certificate(name, key, issuer, issuer_key, extension):
    now = datetime.now(UTC)
    subject, issuer = (x509.Name.from_rfc4514_string(f"CN={each}") for each in (name, issuer))
    dates = now - timedelta(days=1), now + timedelta(days=1)
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number(), *dates)
    return builder.add_extension(extension, critical=False).sign(issuer_key, hashes.SHA256()).public_bytes(Encoding.PEM)


def private_authority(folder, host="127.0.0.1"):
    """The authority's file, and the server's with its key. Neither has the extensions that strict checking asks for."""
    folder.mkdir(exist_ok=True)
    authority_key, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    authority, server = folder / "ca.crt", folder / "server.pem"
    authority.write_bytes(_certificate("Site", authority_key, "Site", authority_key, x509.BasicConstraints(True, None)))
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(host))])
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    server.write_bytes(_certificate(host, key, "Site", authority_key, names) + private)
    return authority, server
