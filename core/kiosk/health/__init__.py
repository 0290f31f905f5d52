"""Whether the site has worked: what its kiosks report, and what needs attention."""
