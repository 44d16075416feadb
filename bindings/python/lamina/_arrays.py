"""What the compiled module needs to know of array libraries. Plain NumPy arrays never get here.

No library is imported: whoever passes its arrays has done that.
"""

import functools
import sys
from typing import Any

import numpy as np

from lamina._types import Array, ArrayLike, DType, NumPyArray

_DLPACK_GPUS = (2, 13)  # CUDA's own and managed memory

#: For each kind of number, the types that the kernels read, narrowest first.
_READABLE = {
    "b": (np.int32,),
    "i": (np.int32, np.int64),
    "u": (np.uint32, np.uint64),
    "f": (np.float32, np.float64),
    "c": (np.complex64, np.complex128),
}


@functools.cache
def _library_of(array_class: type) -> str:
    """Return "torch", "cupy" or "jax" for their arrays and what derives from them, or else ""."""
    packages = {base.__module__.partition(".")[0] for base in array_class.__mro__}
    return min(packages & {"torch", "cupy", "jax"}, default="")


@functools.cache
def _numpy_dtype(dtype: Any) -> np.dtype[Any]:  # noqa: ANN401
    is_torch = type(dtype).__module__ == "torch"
    found: np.dtype[Any] = np.dtype(str(dtype).removeprefix("torch.") if is_torch else dtype)
    return found


def is_single(dtype: Any) -> bool:  # noqa: ANN401
    """Tell float32 from float64."""
    precision = _numpy_dtype(dtype)
    if precision not in (np.float32, np.float64):
        raise TypeError(f"lamina: dtype = {precision}: must be float32 or float64")
    return bool(precision == np.float32)


def _is_on_gpu(array: ArrayLike) -> bool:
    library = _library_of(array.__class__)
    if library == "torch":
        return bool(array.is_cuda)
    if library == "cupy":
        return True
    if hasattr(array, "__dlpack_device__"):
        return array.__dlpack_device__()[0] in _DLPACK_GPUS
    return hasattr(array, "__cuda_array_interface__")


def _as_numpy(array: ArrayLike) -> NumPyArray:
    """Return a view of host memory, or a copy that is read-only, as a write would be lost."""
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError("lamina: an array has a mask: pass its filled() or compressed()")
    if _library_of(array.__class__) == "torch":
        is_copy = array.is_conj() or array.is_neg()
        found = array.detach().resolve_conj().resolve_neg().numpy()
    elif hasattr(array, "_coerce_to_ndarray"):  # HOOMD-blue gives numpy.asarray only a copy
        is_copy, found = False, array._coerce_to_ndarray()
    elif hasattr(array, "__dlpack__") and not hasattr(array, "__array__"):
        is_copy, found = False, np.from_dlpack(array)
    else:
        is_copy, found = not isinstance(array, np.ndarray), np.asarray(array)
    wide_enough = [t for t in _READABLE.get(found.dtype.kind, ()) if np.can_cast(found.dtype, t)]
    if not wide_enough:
        raise TypeError(
            f"lamina: expected an array of numbers of up to 64 bits, "
            f"but got a {type(array).__name__} of {found.dtype}"
        )
    readable: NumPyArray = found.astype(wide_enough[0], copy=False)
    if is_copy or readable is not found:
        readable = readable.view()
        readable.flags.writeable = False
    return readable


def _torch_memory(tensor: Array, needs_stream: bool) -> tuple[Any, ...]:
    dtype = _numpy_dtype(tensor.dtype)
    kind, size = dtype.kind, dtype.itemsize
    is_copy = tensor.is_neg() or (kind == "c" and tensor.is_conj())
    if is_copy:
        tensor = tensor.resolve_conj().resolve_neg()
    strides = None if tensor.is_contiguous() else [step * size for step in tensor.stride()]
    # torch.cuda.current_stream() takes longer than a kernel's launch.
    stream = (
        sys.modules["torch"]._C._cuda_getCurrentRawStream(tensor.get_device())
        if needs_stream
        else 0
    )
    return tensor.data_ptr(), kind, size, tensor.shape, strides, is_copy, stream, tensor


def _cupy_memory(array: Array, needs_stream: bool) -> tuple[Any, ...]:
    kind, size = array.dtype.kind, array.itemsize
    stream = sys.modules["cupy"].cuda.get_current_stream().ptr if needs_stream else 0
    return array.data.ptr, kind, size, array.shape, array.strides, False, stream, array


def _interface_memory(array: Array) -> tuple[Any, ...]:
    interface = array.__cuda_array_interface__
    dtype = np.dtype(interface["typestr"])
    address, is_read_only = interface["data"]
    shape, strides = tuple(interface["shape"]), interface.get("strides")
    stream = interface.get("stream")
    return address, dtype.kind, dtype.itemsize, shape, strides, is_read_only, stream, array


def locate(array: ArrayLike, our_stream: int, needs_stream: bool) -> object:
    """Return a NumPy array, a DLPack capsule, or a tuple that describes memory on the GPU.

    The tuple holds the address, NumPy's kind, the bytes of an element, the shape, the strides in
    bytes, whether it is read-only, its stream if that is known, and what keeps it alive. A
    library's current stream is needed only for its first array.
    """
    library = _library_of(array.__class__)
    if our_stream and library == "cupy":
        return _cupy_memory(array, needs_stream)
    if our_stream and library == "torch" and array.is_cuda:
        return _torch_memory(array, needs_stream)
    if not _is_on_gpu(array):
        return _as_numpy(array)
    if not our_stream:
        raise TypeError("lamina: this build has no GPU backend, but an array lies on a GPU")
    if library != "jax" and hasattr(array, "__cuda_array_interface__"):
        return _interface_memory(array)
    return array.__dlpack__(stream=our_stream)


def _workable(array: ArrayLike) -> Array:
    """Return the array in a library that can convert and reshape it where it lies."""
    if not _is_on_gpu(array):
        return _as_numpy(array)
    if _library_of(array.__class__):
        return array
    if "cupy" in sys.modules:
        return sys.modules["cupy"].asarray(array)
    raise TypeError(f"lamina: a {type(array).__name__} needs another dtype or shape here")


def _cast(array: Array, dtype: np.dtype[Any]) -> Array:
    if _library_of(array.__class__) == "torch":
        return array.to(_torch_dtype(dtype))
    with np.errstate(invalid="ignore", over="ignore"):
        cast = array.astype(dtype)
    # JAX gives 32 bits instead, unless told otherwise.
    if cast.dtype != dtype:
        raise TypeError(f"lamina: this call needs {dtype}: set jax_enable_x64")
    return cast


def converted(array: ArrayLike, dtype: np.dtype[Any], function: str, name: str) -> Array:
    """Return the array as `dtype`, if that changes no value. Python's own floats may be rounded."""
    given = _workable(array)
    have = _numpy_dtype(given.dtype)
    if have.kind == "c" and dtype.kind != "c":
        raise TypeError(f"{function}: {name} = {have}: must be real")
    cast = _cast(given, dtype)
    is_widened = have.kind in "fc" and np.can_cast(have, dtype)
    may_round = dtype.kind in "fc" and isinstance(array, int | float | complex | list | tuple)
    if is_widened or may_round or bool((cast == given).all()):
        return cast
    if dtype.kind in "iu":
        raise ValueError(f"{function}: {name} must hold whole numbers that fit {dtype}")
    raise TypeError(
        f"{function}: {name} = {have}: would lose digits as {dtype}; convert it, or work in float64"
    )


def flattened(array: ArrayLike) -> Array:
    return _workable(array).reshape(-1)


def promoted(x: ArrayLike, y: ArrayLike, x_type: DType, y_type: DType) -> tuple[Array, Array]:
    """Return both in the type that NumPy would multiply them in, with at least 32 bits."""
    common = np.result_type(x_type, y_type)
    common = np.dtype(np.int32) if common == np.int16 else common
    return _cast(_workable(x), common), _cast(_workable(y), common)


@functools.cache
def _torch_dtype(dtype: np.dtype[Any]) -> object:
    return getattr(sys.modules["torch"], dtype.name)


def empty_like(
    like: Array, shape: tuple[int, ...], dtype: np.dtype[Any]
) -> tuple[Array, int] | None:
    """Return a new array on the GPU of `like` and its address, if its library can make one."""
    library = _library_of(like.__class__)
    if library == "torch":
        tensor = like.new_empty(shape, dtype=_torch_dtype(dtype))
        return tensor, tensor.data_ptr()
    if library == "cupy":
        array = sys.modules["cupy"].ndarray(shape, dtype)
        return array, array.data.ptr
    return None


def adopted(like: Array, ours: Array) -> Array:
    """Return Lamina's own memory as an array of the library of `like`, or of CuPy, or as DLPack."""
    if hasattr(like, "__array_namespace__"):
        return like.__array_namespace__().from_dlpack(ours)
    return sys.modules["cupy"].from_dlpack(ours) if "cupy" in sys.modules else ours
