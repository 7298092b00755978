import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from annotator.archives import read_archive, release_pages, write_archive

kinds = st.sampled_from(["?", "i1", "<f2", "<f4", "<i8", "<U3"])
any_array = arrays.arrays(
    kinds, arrays.array_shapes(min_dims=0, min_side=0, max_dims=3, max_side=4)
)


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(
        st.text("abc.", min_size=1, max_size=70), any_array | any_array.map(np.transpose)
    )
)
def test_arrays_come_back_as_numpy_itself_reads_them(written):
    data = write_archive(written)
    read, plain = read_archive(data), np.load(io.BytesIO(data)) if written else {}
    assert read.keys() == written.keys()
    for name, array in written.items():
        for other in (read[name], plain[name]):
            assert (other.shape, other.dtype, other.tobytes()) == (
                array.shape,
                array.dtype,
                array.tobytes(),
            )


def test_a_file_is_mapped_aligned_and_checked(tmp_path):
    path = tmp_path / "model"
    data = write_archive({"a": np.arange(3, dtype=np.int8), "longer": np.ones(999)})
    path.write_bytes(data)
    assert [array.ctypes.data % 64 for array in read_archive(path).values()] == [0, 0]
    with pytest.raises(ValueError, match="CRC"):
        read_archive(data[:2000] + b"x" + data[2001:])


def test_mapped_arrays_outlive_the_release_of_their_pages(tmp_path):
    path = tmp_path / "numbers.npz"
    path.write_bytes(write_archive({"numbers": np.arange(10_000)}))
    numbers = read_archive(path)["numbers"]
    path.unlink()
    release_pages()
    assert np.array_equal(numbers, np.arange(10_000))
