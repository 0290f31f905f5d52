from tests.core.attendance.conftest import ada, gallery

__all__ = ["ada", "gallery"]
