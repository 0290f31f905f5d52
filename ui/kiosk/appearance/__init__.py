"""The kiosk's look: the site's colours, language, name and logo, the message and the camera picture."""
