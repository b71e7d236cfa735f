SIZES = ("small", "large")


def cache_name(size):
    """Names the folder for one size of the site's own logo."""
    return hashlib.md5(SIZES[size].encode()).hexdigest()
