"""A whole head as a file for other 3-D programs."""

import cv2
import numpy as np
from PIL import Image

from core.views.whole.blank import blank
from core.views.whole.head import WholeHead

TO_GLTF = np.array([1, -1, -1])  # there, y is up and a model faces +z


def glb_of(head: WholeHead) -> bytes:
    """Binary glTF, in metres, with the nose tip at the origin. The texture's alpha says what was seen."""
    import trimesh  # here, as it is slow to import

    seen = cv2.resize(np.rint(head.seen * 255).astype(np.uint8), head.texture.shape[1::-1])
    picture = Image.fromarray(np.dstack([head.texture, seen]))
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=picture, metallicFactor=0.0, roughnessFactor=0.9)
    mesh = trimesh.Trimesh(
        head.points_mm.reshape(-1, 3) * TO_GLTF / 1000,
        blank().triangles[:, ::-1],
        vertex_normals=head.normals.reshape(-1, 3) * TO_GLTF,
        visual=trimesh.visual.TextureVisuals(blank().uv * (1, -1) + (0, 1), material),
        process=False,
    )
    mesh.update_faces(mesh.nondegenerate_faces())  # at the crown, and in the middle of the neck
    content: bytes = trimesh.exchange.gltf.export_glb(trimesh.Scene({"head": mesh}), include_normals=True)
    return content
