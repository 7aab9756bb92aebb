"""Boundary Lab, the application. Its modules are private; the public interface is the command."""

__version__ = "1.0.0"
