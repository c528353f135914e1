// Short cuts through mypyc's runtime, which setup.py puts before the C of the hot modules.

// The library makes all its strings as it loads. To intern them too would double that time.
#define PyUnicode_InternInPlace(string) ((void)0)

// The rest do the common case in line, and fall back on the function that they hide.
#ifndef Py_GIL_DISABLED

#define HAS(list, at) likely((size_t)(at) < (size_t)PyList_GET_SIZE(list))
#define ITEM(list, at) PyList_GET_ITEM(list, at)
// A tagged integer is twice its value. One that is not short is odd, and becomes out of range.
#define UNTAGGED(number) ((size_t)(number) >> 1 | (size_t)(number) << (8 * sizeof(size_t) - 1))

#define CPyList_GetItemInt64Borrow(list, at) \
    (HAS(list, at) ? ITEM(list, at) : CPyList_GetItemInt64Borrow(list, at))
#define CPyList_GetItemInt64(list, at) \
    (HAS(list, at) ? Py_NewRef(ITEM(list, at)) : CPyList_GetItemInt64(list, at))
#define CPyList_GetItemBorrow(list, at) \
    (HAS(list, UNTAGGED(at)) ? ITEM(list, (at) >> 1) : CPyList_GetItemBorrow(list, at))
#define CPyList_GetItem(list, at) \
    (HAS(list, UNTAGGED(at)) ? Py_NewRef(ITEM(list, (at) >> 1)) : CPyList_GetItem(list, at))
#define CPyList_GetItemShortBorrow CPyList_GetItemBorrow
#define CPyList_GetItemShort CPyList_GetItem

static inline int append_in_line(PyObject *list, PyObject *item) {
    Py_ssize_t size = PyList_GET_SIZE(list);
    if (size >= ((PyListObject *)list)->allocated)
        return PyList_Append(list, item);
    PyList_SET_ITEM(list, size, Py_NewRef(item));
    Py_SET_SIZE(list, size + 1);
    return 0;
}
#define PyList_Append append_in_line

// Before Python 3.13 this is an assignment to a slice, which costs as much as 30 appends.
static PyObject *extend_by_appends(PyObject *list, PyObject *more) {
    if (!PyList_CheckExact(more) || more == list || PyList_GET_SIZE(more) > 32)
        return CPyList_Extend(list, more);
    for (Py_ssize_t at = 0; at < PyList_GET_SIZE(more); at++)
        if (PyList_Append(list, ITEM(more, at)) < 0)
            return NULL;
    Py_RETURN_NONE;
}
#define CPyList_Extend extend_by_appends

static inline bool set_byte_in_line(PyObject *bytes, CPyTagged at, CPyTagged byte) {
    if (unlikely(UNTAGGED(at) >= (size_t)Py_SIZE(bytes) || UNTAGGED(byte) > 255))
        return CPyByteArray_SetItem(bytes, at, byte);
    ((PyByteArrayObject *)bytes)->ob_start[at >> 1] = (char)(byte >> 1);
    return true;
}
#define CPyByteArray_SetItem set_byte_in_line

#endif
