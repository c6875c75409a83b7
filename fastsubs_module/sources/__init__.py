"""Where models come from: a file, a folder, or a Hub repository."""
