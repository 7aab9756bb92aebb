"""Colour arithmetic: WCAG contrast, CIELAB, and deuteranopia as Machado, Oliveira and Fernandes model it."""

import numpy as np

DEUTERANOPIA = np.array(
    [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]]
)
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(name):
    value = np.array(list(bytes.fromhex(name[1:]))) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def contrast(first, second):
    darker, lighter = sorted(TO_XYZ[1] @ linear(name) + 0.05 for name in (first, second))
    return lighter / darker


def lab(name, deuteranope=False):
    rgb = (DEUTERANOPIA @ linear(name)).clip(0, 1) if deuteranope else linear(name)
    xyz = TO_XYZ @ rgb / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])
