"""Pictures of a head from other sides: yaw rendering, alignment and the cylindrical texture."""
