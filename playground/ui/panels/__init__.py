"""The panels round the plane. Each gets the store, never the window or another panel."""
