"""An IP camera on loopback, from GStreamer's RTSP server: `rtsp_server.py PICTURE PORT USER PASSWORD [PEM]`.

It sends one JPEG for ever as H.264, and prints its port. It runs on Debian's own Python, which has the bindings.
"""

import sys

import gi

gi.require_versions({"Gst": "1.0", "GstRtsp": "1.0", "GstRtspServer": "1.0"})
from gi.repository import Gio, GLib, Gst, GstRtsp, GstRtspServer  # noqa: E402

picture, port, user, password, *certificate = sys.argv[1:]
Gst.init(None)
factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    f'( filesrc location="{picture}" ! jpegdec ! imagefreeze is-live=true ! video/x-raw,framerate=15/1 '
    "! x264enc tune=zerolatency speed-preset=ultrafast key-int-max=15 threads=1 "
    "! rtph264pay name=pay0 config-interval=-1 )"
)
factory.set_protocols(GstRtsp.RTSPLowerTrans.TCP)
permissions, token, guard = GstRtspServer.RTSPPermissions(), GstRtspServer.RTSPToken(), GstRtspServer.RTSPAuth()
for permission in ("media.factory.access", "media.factory.construct"):
    permissions.add_permission_for_role("viewer", permission, True)
factory.set_permissions(permissions)
token.set_string("media.factory.role", "viewer")
guard.set_supported_methods(GstRtsp.RTSPAuthMethod.DIGEST)
guard.add_digest(user, password, token)
if certificate:
    guard.set_tls_certificate(Gio.TlsCertificate.new_from_file(*certificate))
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
server.set_auth(guard)
server.get_mount_points().add_factory("/door", factory)
server.attach(None)
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()
