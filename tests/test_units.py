import numpy as np
import pytest

from jaxtile.units import format_size, parse_size


@pytest.mark.parametrize(
    ("size", "count"),
    [
        (1, 1),
        (2e9, 2 * 10**9),
        (np.int64(4096), 4096),
        ("100", 100),
        ("100B", 100),
        ("512 mb", 512 * 10**6),
        ("0.5GiB", 2**29),
        (" .5 KiB ", 512),
        ("2TB", 2 * 10**12),
    ],
)
def test_a_size_is_read(size, count):
    assert parse_size(size, "memory") == count


@pytest.mark.parametrize(
    "size",
    [
        "lots",
        "",
        "1,5GB",
        "-1MB",
        "0GB",
        "3 parsecs",
        "1GB 2MB",
        -1,
        0,
        0.5,
        np.nan,
        np.inf,
        True,
        [1],
    ],
)
def test_a_bad_size_names_the_argument(size):
    with pytest.raises(ValueError, match="memory must be a positive number of bytes"):
        parse_size(size, "memory")


@pytest.mark.parametrize(
    ("count", "text"),
    [(0, "0 B"), (1023, "1023 B"), (1536, "1.5 KiB"), (2**30, "1.0 GiB"), (2**50, "1024.0 TiB")],
)
def test_a_size_is_written(count, text):
    assert format_size(count) == text
