"""IP cameras, over RTSP or HTTP, with or without TLS."""
