#!/usr/bin/env python3
"""Draws the texture files of the built-in scenes and of texmath's tests, with other people's encoders.

Usage: scripts/texture-files.py BASISU

It needs Binomial's `basisu` command, and `pip install astc-encoder-py etcpak numpy pillow`.
"""

import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import astc_encoder as astc
import etcpak
import numpy as np
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent
SCENES, TESTS = ROOT / "assets/scenes", ROOT / "texmath/tests/texture/files"
FOOTPRINTS = [(4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8), (10, 5), (10, 6), (10, 8), (10, 10), (12, 10), (12, 12)]
# A whole number of blocks of 4 and of 12.
SIDE = 72


def badge(text, side=SIDE, hue=0.0):
    """A wheel of hues with rings and a letter, which fades out past its rim."""
    y, x = (np.mgrid[: 4 * side, : 4 * side] + 0.5) / (2 * side) - 1
    radius, turn = np.hypot(x, y), np.arctan2(y, x) / (2 * np.pi) + hue
    shade = np.where(radius > 0.55, 0.8 + 0.2 * np.cos(40 * radius), 0.25)
    channels = [shade * (0.55 + 0.45 * np.cos(2 * np.pi * (turn - third / 3))) for third in range(3)]
    image = Image.fromarray((np.dstack([*channels, np.clip(4.6 - 4 * radius, 0, 1)]) * 255).round().astype(np.uint8))
    ImageDraw.Draw(image).text((2 * side, 2 * side), text, "white", ImageFont.load_default(2 * side), "mm")
    return shrink(image, side, side)


def shrink(image, width, height):
    """Each channel by itself, so that clear texels keep their colour."""
    return Image.merge("RGBA", [channel.resize((width, height), Image.BOX) for channel in image.split()])


def mips(image):
    return [shrink(image, image.width >> level, image.height >> level) for level in range(image.width.bit_length())]


def in_blocks(image):
    texels = np.asarray(image)
    return np.pad(texels, [(0, -image.height % 4), (0, -image.width % 4), (0, 0)], "edge")


def by_etcpak(name):
    def encode(image):
        texels = in_blocks(image)
        return getattr(etcpak, f"compress_{name}")(texels.tobytes(), texels.shape[1], texels.shape[0])

    return encode


def by_astcenc(side):
    """In linear light, since SwiftShader decodes sRGB blocks a step off, and would rightly fail the scene."""

    def encode(image):
        image = image.point([round(255 * (code / 255) ** 2.2) for code in range(256)] * 3 + list(range(256)))
        context = astc.ASTCContext(astc.ASTCConfig(astc.ASTCProfile.LDR, side, side))
        return context.compress(astc.ASTCImage(astc.ASTCType.U8, *image.size, 1, image.tobytes()), astc.ASTCSwizzle())

    return encode


def bc6h(image):
    """Twice as bright, in the mode that has one pair of 10-bit endpoints."""
    halves = (2 * (in_blocks(image)[..., :3] / 255) ** 2.2).astype(np.float16).view(np.uint16)
    blocks = b""
    for y in range(0, halves.shape[0], 4):
        for x in range(0, halves.shape[1], 4):
            codes = halves[y : y + 4, x : x + 4].reshape(16, 3) / 31
            ends = codes[[codes.sum(1).argmin(), codes.sum(1).argmax()]].round()
            line = ends[1] - ends[0]
            indices = ((codes - ends[0]) @ line / max(line @ line, 1) * 15).round().clip(0, 15).astype(int)
            if indices[0] > 7:
                ends, indices = ends[::-1], 15 - indices
            fields = [(3, 5), *((int(end), 10) for end in ends.flat), (int(indices[0]), 3), *((int(i), 4) for i in indices[1:])]
            bits = 0
            for value, width in reversed(fields):
                bits = bits << width | value
            blocks += bits.to_bytes(16, "little")
    return blocks


def dds(dxgi, encode, layers, is_cube=False):
    side, levels = layers[0].width, len(mips(layers[0]))
    header = struct.pack("<4s7I44x2I4s20x2I12x", b"DDS ", 124, 0x21007, side, side, 0, 0, levels, 32, 4, b"DX10", 0x401008, 0xFE00 * is_cube)
    extension = struct.pack("<5I", dxgi, 3, 4 * is_cube, len(layers) // (6 if is_cube else 1), 0)
    return header + extension + b"".join(encode(level) for layer in layers for level in mips(layer))


def ktx2(vk_format, model, is_srgb, block, channels, encode, image):
    levels = [encode(level) for level in mips(image)]
    bits = 8 * len(levels[-1]) // len(channels)
    samples = b"".join(struct.pack("<HBB4xII", index * bits, bits - 1, channel, 0, 0xFFFFFFFF) for index, channel in enumerate(channels))
    descriptor = struct.pack("<IIHH6B2xB7x", 28 + len(samples), 0, 2, 24 + len(samples), model, 1, 1 + is_srgb, 0, block - 1, block - 1, len(levels[-1])) + samples
    start = 80 + 24 * len(levels)
    header = b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<13I16x", vk_format, 1, *image.size, 0, 0, 1, len(levels), 0, start, len(descriptor), 0, 0)
    descriptor += bytes(-(start + len(descriptor)) % 16)
    # The smallest level comes first.
    ends = [start + len(descriptor) + sum(map(len, levels[index + 1 :])) for index in range(len(levels))]
    index = b"".join(struct.pack("<3Q", end, len(level), len(level)) for end, level in zip(ends, levels))
    return header + index + descriptor + b"".join(reversed(levels))


def basis(path, images, *options):
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{folder}/{index}.png" for index in range(len(images))]
        for name, image in zip(names, images):
            image.save(name)
        subprocess.run([sys.argv[1], "-mipmap", *options, "-output_file", path, *names], check=True, capture_output=True)


def compressed_scene(folder):
    art = badge("A")
    for name, dxgi, encode in [("bc1", 72, by_etcpak("bc1")), ("bc3", 78, by_etcpak("bc3")), ("bc4", 80, by_etcpak("bc4")), ("bc5", 83, by_etcpak("bc5")), ("bc6h", 95, bc6h), ("bc7", 99, by_etcpak("bc7"))]:
        (folder / f"{name}.dds").write_bytes(dds(dxgi, encode, [art]))
    for name, *description in [
        ("etc2", 148, 161, True, 4, [2], by_etcpak("etc2_rgb")),
        ("etc2-alpha", 152, 161, True, 4, [0x1F, 2], by_etcpak("etc2_rgba")),
        ("eac", 155, 161, False, 4, [0, 1], by_etcpak("eac_rg")),
        ("astc-4x4", 157, 162, False, 4, [0], by_astcenc(4)),
        ("astc-12x12", 183, 162, False, 12, [0], by_astcenc(12)),
    ]:
        (folder / f"{name}.ktx2").write_bytes(ktx2(*description, art))
    basis(folder / "basis.ktx2", [art], "-ktx2")
    (folder / "layers.dds").write_bytes(dds(99, by_etcpak("bc7"), [badge(str(layer), hue=layer / 4) for layer in range(4)]))
    faces = [badge(letter, 48, index / 12) for index, letter in enumerate("abcdefghijkl")]
    (folder / "cubes.dds").write_bytes(dds(72, by_etcpak("bc1"), faces, is_cube=True))


def cut_out_scene(folder):
    """A fir with thin needles, on clear black."""
    rng, side = np.random.default_rng(1), 1024
    image = Image.new("RGBA", (side, side))
    draw = ImageDraw.Draw(image)
    draw.polygon([(500, side), (524, side), (512, 20)], (120, 80, 45))
    for top in range(60, 860, 42):
        for sign in (-1, 1):
            reach = sign * (30 + 0.5 * top) * rng.uniform(0.85, 1)
            draw.line([(512, top), (512 + reach, top + 0.25 * abs(reach))], (120, 80, 45), 4)
            for along in np.arange(0, 1, 15 / abs(reach)):
                x, y = 512 + reach * along, top + 0.25 * abs(reach) * along
                green = (int(rng.uniform(70, 150)), int(rng.uniform(170, 230)), 60)
                for up in (-1, 1):
                    draw.line([(x, y), (x + sign * 14, y + up * rng.uniform(12, 22))], green, 5)
    image.resize((256, 256), Image.BOX).save(folder / "fir.png", optimize=True)


def astc_blocks():
    """For each footprint, 64 random blocks, each with the CRC of what astcenc makes of it as linear, sRGB and HDR."""
    rng, records = np.random.default_rng(2), b""
    profiles = [(astc.ASTCProfile.LDR, astc.ASTCType.F16), (astc.ASTCProfile.LDR_SRGB, astc.ASTCType.U8), (astc.ASTCProfile.HDR, astc.ASTCType.F16)]
    for width, height in FOOTPRINTS:
        contexts = [(astc.ASTCContext(astc.ASTCConfig(profile, width, height)), kind) for profile, kind in profiles]

        def decode(block, context, kind):
            def texels(kind):
                data = context.decompress(block, astc.ASTCImage(kind, width, height), astc.ASTCSwizzle()).data
                return np.frombuffer(data, np.uint8 if kind == astc.ASTCType.U8 else np.float16).reshape(-1, 4).copy()

            # The specification allows either NaN or magenta as the colour of an error.
            colors = texels(kind)
            colors[np.isnan(texels(astc.ASTCType.F16)).any(1)] = np.array([1, 0, 1, 1]) * (255 if kind == astc.ASTCType.U8 else 1)
            # astcenc widens an sRGB block's alpha as the specification did before version 1.4.
            return (colors[:, :3] if kind == astc.ASTCType.U8 else colors).tobytes()

        # Most random blocks are illegal, so few of those are kept. The first two are of one colour.
        solid = [struct.pack("<Q", mode) + rng.random(4).astype(np.float16).tobytes() for mode in (0xFFFFFFFFFFFFFDFC, 0xFFFFFFFFFFFFFFFC)]
        magenta, blocks = decode(bytes(16), *contexts[2]), solid + [rng.bytes(16) for _ in range(6)]
        while len(blocks) < 64:
            block = rng.bytes(16)
            blocks += [block] if decode(block, *contexts[2]) != magenta else []
        records += b"".join(block + struct.pack("<3I", *(zlib.crc32(decode(block, *context)) for context in contexts)) for block in blocks)
    return records


def test_files(folder):
    art = badge("A", 24)
    basis(folder / "etc1s.ktx2", [art], "-ktx2", "-q", "255")
    basis(folder / "uastc-zstd.ktx2", [art], "-ktx2", "-uastc", "-linear")
    basis(folder / "uastc.basis", [art], "-uastc")
    basis(folder / "cube.ktx2", [Image.new("RGB", (8, 8), (40 * face, 100, 0)) for face in range(6)], "-ktx2", "-uastc", "-tex_type", "cubemap")
    art.save(folder / "dxt5.dds", pixel_format="DXT5")
    art.save(folder / "rgba.dds")
    art.convert("RGB").save(folder / "rgb.dds")
    (folder / "astc-blocks.bin").write_bytes(astc_blocks())


for make, place in [(compressed_scene, SCENES / "compressed"), (cut_out_scene, SCENES / "cut-outs"), (test_files, TESTS)]:
    place.mkdir(exist_ok=True)
    make(place)
