/* The one way from Python into every kernel of the native library.

   It unpacks a call's arguments into machine words, by the steps that _signatures.py made of the
   kernel's annotations, runs the kernel without the GIL, and packs up the result. It includes no
   header of Python's or NumPy's and links to neither, so one build serves every version of both:
   _bridge.py hands over the functions of the stable ABI that it needs, and mirrors its structs. */

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

typedef struct Object *Object;
typedef intptr_t Size;
typedef union { int64_t whole; double real; void *pointer; } Slot;

/* NumPy's arrays and records, after Python's object header. lurker_probe checks both. */
typedef struct { char *data; int dimensions; Size *shape, *strides; Object base, dtype; int flags; } Array;
typedef struct { Size size; char *data; Object dtype; } Record;
enum { C_ORDER = 0x1, ALIGNED = 0x100, WRITABLE = 0x400, USABLE = C_ORDER | ALIGNED | WRITABLE };

/* Numba's exception: a pickle of its class and arguments. */
typedef struct { char *pickle; int32_t size; } Raised;

/* For an argument, kind is a dtype. For a result, it is a function that makes the value. */
typedef struct { int64_t letter, size, item_size; Object kind; } Step;

typedef struct {
    int32_t (*run)(Slot *arguments, Slot *results, Raised **raised);
    const Step *takes, *gives;
    int64_t count, argument_slots, result_slots, checked;
    Object refuse, reraise; /* Both raise. */
} Kernel;

typedef struct {
    Object (*Py_BuildValue)(const char *, ...);
    void (*Py_DecRef)(Object);
    Object (*PyBool_FromLong)(long);
    Object (*PyCFunction_NewEx)(const void *, Object, Object);
    Object (*PyErr_Occurred)(void);
    void (*PyEval_RestoreThread)(void *);
    void *(*PyEval_SaveThread)(void);
    double (*PyFloat_AsDouble)(Object);
    Object (*PyFloat_FromDouble)(double);
    long long (*PyLong_AsLongLong)(Object);
    unsigned long long (*PyLong_AsUnsignedLongLong)(Object);
    void *(*PyLong_AsVoidPtr)(Object);
    Object (*PyLong_FromLongLong)(long long);
    Object (*PyLong_FromUnsignedLongLong)(unsigned long long);
    int (*PyNumber_Check)(Object);
    Object (*PyNumber_Long)(Object);
    Object (*PyObject_CallFunction)(Object, const char *, ...);
    int (*PyObject_IsTrue)(Object);
    int (*PyObject_RichCompareBool)(Object, Object, int);
    Object (*PyTuple_GetItem)(Object, Size);
    Object (*PyTuple_New)(Size);
    int (*PyTuple_SetItem)(Object, Size, Object);
    Size (*PyTuple_Size)(Object);
    int (*PyType_IsSubtype)(Object, Object);
    Object tuple_type, array_type, record_type;
    Size header_size;
} Python;
enum { PY_EQ = 2, METH_FASTCALL = 0x80 };

static Python py;

/* The next step to follow, and the next slot to fill or read. */
typedef struct { const Step *step; Slot *slot; int checked; } Cursor;

static void *body_of(Object object) { return (char *)object + py.header_size; }

static int is_a(Object object, Object type) {
    Object own = ((Object *)body_of(object))[-1]; /* The header ends with the type. */
    return own == type || py.PyType_IsSubtype(own, type);
}

static int same(Object a, Object b) { return a == b || py.PyObject_RichCompareBool(a, b, PY_EQ) == 1; }

/* Each take returns 0 for a value of the wrong type, perhaps with a Python error set. */

static int take_array(Object object, const Step *step, Cursor *at) {
    if (!is_a(object, py.array_type)) return 0;
    const Array *array = body_of(object);
    if (array->dimensions != step->size) return 0;
    if (at->checked && ((array->flags & USABLE) != USABLE || !same(array->dtype, step->kind))) return 0;
    int64_t items = 1;
    for (int axis = 0; axis < array->dimensions; axis++) items *= array->shape[axis];
    at->slot++->pointer = NULL; /* No owner, since kernels count no references. */
    at->slot++->pointer = object;
    at->slot++->whole = items;
    at->slot++->whole = step->item_size;
    at->slot++->pointer = array->data;
    for (int axis = 0; axis < array->dimensions; axis++) at->slot++->whole = array->shape[axis];
    for (int axis = 0; axis < array->dimensions; axis++) at->slot++->whole = array->strides[axis];
    return 1;
}

static int take_record(Object object, const Step *step, Cursor *at) {
    if (!is_a(object, py.record_type)) return 0;
    const Record *record = body_of(object);
    at->slot++->pointer = record->data;
    return !at->checked || same(record->dtype, step->kind);
}

static int take_integer(Object object, const Step *step, Cursor *at) {
    Object number = py.PyNumber_Check(object) ? py.PyNumber_Long(object) : NULL;
    if (!number) return 0;
    int64_t value = step->letter == 'i' ? py.PyLong_AsLongLong(number)
                                        : (int64_t)py.PyLong_AsUnsignedLongLong(number);
    py.Py_DecRef(number);
    at->slot++->whole = value;
    return value != -1 || !py.PyErr_Occurred();
}

static int take(Object object, Cursor *at) {
    const Step *step = at->step++;
    switch (step->letter) {
    case 'T':
        if (!is_a(object, py.tuple_type) || py.PyTuple_Size(object) != step->size) return 0;
        for (Size item = 0; item < step->size; item++)
            if (!take(py.PyTuple_GetItem(object, item), at)) return 0;
        return 1;
    case 'A': return take_array(object, step, at);
    case 'R': return take_record(object, step, at);
    case 'i': case 'u': return take_integer(object, step, at);
    case 'f': return (at->slot++->real = py.PyFloat_AsDouble(object)) != -1.0 || !py.PyErr_Occurred();
    case 'b': return (at->slot++->whole = py.PyObject_IsTrue(object)) >= 0;
    default: at->slot++->pointer = NULL; return 1;
    }
}

/* Each give returns a new reference, or NULL with a Python error set. */

static Object give(Cursor *at);

static Object give_tuple(const Step *step, Cursor *at) {
    Object tuple = py.PyTuple_New(step->size);
    for (Size index = 0; tuple && index < step->size; index++) {
        Object item = give(at);
        if (!item) {
            py.Py_DecRef(tuple);
            return NULL;
        }
        py.PyTuple_SetItem(tuple, index, item);
    }
    return tuple && step->kind ? py.PyObject_CallFunction(step->kind, "(N)", tuple) : tuple;
}

static Object give(Cursor *at) {
    const Step *step = at->step++;
    if (step->letter == 'T') return give_tuple(step, at);
    Slot slot = *at->slot++;
    switch (step->letter) {
    case 'A': return py.Py_BuildValue("O", slot.pointer); /* Only ever one of the arguments. */
    case 'R': return py.PyObject_CallFunction(step->kind, "n", (Size)slot.pointer);
    case 'i': return py.PyLong_FromLongLong(slot.whole);
    case 'u': return py.PyLong_FromUnsignedLongLong((uint64_t)slot.whole);
    case 'f': return py.PyFloat_FromDouble(slot.real);
    case 'b': return py.PyBool_FromLong(slot.whole != 0);
    default: return py.Py_BuildValue("");
    }
}

/* self is a tuple: the address of a Kernel, and then whatever keeps that alive. */
static Object call(Object self, const Object *given, Size count) {
    const Kernel *kernel = py.PyLong_AsVoidPtr(py.PyTuple_GetItem(self, 0));
    if (count != kernel->count) return py.PyObject_CallFunction(kernel->refuse, "");
    Slot arguments[kernel->argument_slots + 1], results[kernel->result_slots + 1];
    Cursor at = {kernel->takes, arguments, (int)kernel->checked};
    for (Size index = 0; index < count; index++)
        if (!take(given[index], &at))
            return py.PyErr_Occurred() ? NULL : py.PyObject_CallFunction(kernel->refuse, "n", index);

    Raised *raised = NULL;
    void *thread = py.PyEval_SaveThread();
    int32_t status = kernel->run(arguments, results, &raised);
    py.PyEval_RestoreThread(thread);
    if (status > 0)
        return py.PyObject_CallFunction(kernel->reraise, "nn", (Size)raised->pickle, (Size)raised->size);
    return give(&(Cursor){kernel->gives, results, 0});
}

/* Returns 0 if the caller's idea of the Python struct is not this one. */
EXPORT int lurker_start(const Python *python, Size size) {
    if (size == sizeof py) py = *python;
    return size == sizeof py;
}

/* A Python function that calls one kernel. */
EXPORT Object lurker_function(Object self) {
    static const struct { const char *name; void *call; int flags; const char *doc; } method = {
        "kernel", (void *)call, METH_FASTCALL, NULL,
    };
    return py.PyCFunction_NewEx(&method, self, NULL);
}

/* Tells one build from another. */
EXPORT uint64_t lurker_build(void) { return LURKER_BUILD; }

/* A kernel that hands back what it was given of a 2D array and a record, for the self-check. */
EXPORT int32_t lurker_probe(Slot *arguments, Slot *results, Raised **raised) {
    (void)raised;
    for (int slot = 2; slot < 10; slot++) results[slot - 2] = arguments[slot];
    return 0;
}

#ifdef _WIN32
/* What Microsoft's start-up code would supply, which is not linked. */
int _fltused;
int _DllMainCRTStartup(void *module, unsigned reason, void *reserved) { return 1; }
/* LLVM turns pow(10, x) into this when it compiles on Linux, and Windows has none. */
double pow(double, double);
__attribute__((no_builtin)) double exp10(double power) { return pow(10, power); }
#endif
