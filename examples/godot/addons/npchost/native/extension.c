/* Gives GDScript the four functions of npchost.h, as static methods of the class NpcLibrary. */
#include <stdlib.h>
#include <string.h>

#include "gdextension_interface.h"
#include "npchost.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

#define NOTHING GDEXTENSION_VARIANT_TYPE_NIL
#define INTEGER GDEXTENSION_VARIANT_TYPE_INT
#define BYTES GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY

/* Room for a String, a StringName, an int or a PackedByteArray. All zero is an empty one. */
typedef struct {
    uint64_t words[2];
} value;

static GDExtensionInterfaceGetProcAddress find;
static GDExtensionClassLibraryPtr library;

/* The parts of Godot's interface that calls need. */
static GDExtensionPtrBuiltInMethod size_of_bytes, resize_bytes;
static GDExtensionPtrDestructor free_bytes;
static GDExtensionInterfacePackedByteArrayOperatorIndex byte_to_write;
static GDExtensionInterfacePackedByteArrayOperatorIndexConst byte_to_read;
static GDExtensionInterfaceVariantGetType type_of;
static GDExtensionInterfaceGetVariantFromTypeConstructor wrapper_for;
static GDExtensionInterfaceGetVariantToTypeConstructor unwrapper_for;

#define FIND(type, name) ((GDExtensionInterface##type)(void (*)(void))find(name))

static const char *read_bytes(GDExtensionConstTypePtr bytes, size_t *length) {
    int64_t size = 0;
    size_of_bytes((GDExtensionTypePtr)bytes, NULL, &size, 0);
    *length = (size_t)size;
    return size ? (const char *)byte_to_read(bytes, 0) : "";
}

static void write_bytes(GDExtensionTypePtr bytes, const void *from, size_t length) {
    int64_t size = (int64_t)length, failure = 0;
    resize_bytes(bytes, (GDExtensionConstTypePtr[]){&size}, &failure, 1);
    if (length && !failure) memcpy(byte_to_write(bytes, 0), from, length);
}

static uint64_t handle_in(const GDExtensionConstTypePtr *arguments) { return *(const uint64_t *)arguments[0]; }

static void open_host(const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result) {
    size_t length;
    const char *options = read_bytes(arguments[0], &length);
    char *terminated = calloc(length + 1, 1);
    *(uint64_t *)result = terminated ? npchost_open(memcpy(terminated, options, length)) : 0;
    free(terminated);
}

static void request(const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result) {
    size_t length, reply_length;
    const char *text = read_bytes(arguments[1], &length);
    const char *reply = npchost_request(handle_in(arguments), text, length, &reply_length);
    write_bytes(result, reply, reply_length);
}

static void poses(const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result) {
    size_t count;
    const npchost_pose *first = npchost_poses(handle_in(arguments), &count);
    write_bytes(result, first, count * sizeof *first);
}

static void close_host(const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result) {
    (void)result;
    npchost_close(handle_in(arguments));
}

enum { MOST_ARGUMENTS = 2 };

typedef struct {
    const char *name;
    void (*run)(const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result);
    GDExtensionVariantType result;
    int count;
    struct {
        const char *name;
        GDExtensionVariantType type;
    } arguments[MOST_ARGUMENTS];
} method;

static method methods[] = {
    {"open", open_host, INTEGER, 1, {{"options", BYTES}}},
    {"request", request, BYTES, 2, {{"handle", INTEGER}, {"request", BYTES}}},
    {"poses", poses, BYTES, 1, {{"handle", INTEGER}}},
    {"close", close_host, NOTHING, 1, {{"handle", INTEGER}}},
};

static void call_typed(void *data, GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result) {
    (void)instance;
    ((const method *)data)->run(arguments, result);
}

static GDExtensionCallError check_call(const method *m, const GDExtensionConstVariantPtr *given, GDExtensionInt count) {
    if (count < m->count) return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, m->count};
    if (count > m->count) return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, m->count};
    for (int i = 0; i < m->count; i++) {
        if (type_of(given[i]) != m->arguments[i].type) return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, (int32_t)m->arguments[i].type};
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK, 0, 0};
}

static void call_with_variants(void *data, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                               GDExtensionVariantPtr returned, GDExtensionCallError *error) {
    (void)instance;
    const method *m = data;
    *error = check_call(m, given, count);
    if (error->error != GDEXTENSION_CALL_OK) return;
    value arguments[MOST_ARGUMENTS] = {0}, result = {0};
    for (int i = 0; i < m->count; i++) unwrapper_for(m->arguments[i].type)(&arguments[i], (GDExtensionVariantPtr)given[i]);
    m->run((GDExtensionConstTypePtr[]){&arguments[0], &arguments[1]}, &result);
    if (m->result != NOTHING) wrapper_for(m->result)(returned, &result);
    if (m->result == BYTES) free_bytes(&result);
    for (int i = 0; i < m->count; i++) {
        if (m->arguments[i].type == BYTES) free_bytes(&arguments[i]);
    }
}

/* Godot keeps a static name for good, so it needs no freeing. */
static value name_of(const char *text) {
    value name = {0};
    FIND(StringNameNewWithLatin1Chars, "string_name_new_with_latin1_chars")(&name, text, 1);
    return name;
}

static void register_method(const value *class_name, method *m) {
    enum { DEFAULT_USAGE = 6 };
    value empty = {0}, name = name_of(m->name), names[MOST_ARGUMENTS];
    GDExtensionPropertyInfo result = {m->result, &empty, &empty, 0, &empty, DEFAULT_USAGE}, arguments[MOST_ARGUMENTS];
    GDExtensionClassMethodArgumentMetadata metadata[MOST_ARGUMENTS] = {0};
    for (int i = 0; i < m->count; i++) {
        names[i] = name_of(m->arguments[i].name);
        arguments[i] = (GDExtensionPropertyInfo){m->arguments[i].type, &names[i], &empty, 0, &empty, DEFAULT_USAGE};
    }
    GDExtensionClassMethodInfo info = {
        .name = &name, .method_userdata = m, .call_func = call_with_variants, .ptrcall_func = call_typed,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_STATIC,
        .has_return_value = m->result != NOTHING, .return_value_info = &result,
        .argument_count = (uint32_t)m->count, .arguments_info = arguments, .arguments_metadata = metadata,
    };
    FIND(ClassdbRegisterExtensionClassMethod, "classdb_register_extension_class_method")(library, class_name, &info);
}

static GDExtensionPtrBuiltInMethod method_of_bytes(const char *text, GDExtensionInt signature_hash) {
    value name = name_of(text);
    return FIND(VariantGetPtrBuiltinMethod, "variant_get_ptr_builtin_method")(BYTES, &name, signature_hash);
}

static void initialize(void *data, GDExtensionInitializationLevel level) {
    (void)data;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    /* The hashes are those in what "godot --dump-extension-api" writes. */
    size_of_bytes = method_of_bytes("size", 3173160232);
    resize_bytes = method_of_bytes("resize", 848867239);
    free_bytes = FIND(VariantGetPtrDestructor, "variant_get_ptr_destructor")(BYTES);
    byte_to_write = FIND(PackedByteArrayOperatorIndex, "packed_byte_array_operator_index");
    byte_to_read = FIND(PackedByteArrayOperatorIndexConst, "packed_byte_array_operator_index_const");
    type_of = FIND(VariantGetType, "variant_get_type");
    wrapper_for = FIND(GetVariantFromTypeConstructor, "get_variant_from_type_constructor");
    unwrapper_for = FIND(GetVariantToTypeConstructor, "get_variant_to_type_constructor");

    value class_name = name_of("NpcLibrary"), parent = name_of("Object");
    GDExtensionClassCreationInfo4 info = {.is_abstract = 1, .is_exposed = 1};
    FIND(ClassdbRegisterExtensionClass4, "classdb_register_extension_class4")(library, &class_name, &parent, &info);
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) register_method(&class_name, &methods[i]);
}

static void deinitialize(void *data, GDExtensionInitializationLevel level) {
    (void)data;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    value class_name = name_of("NpcLibrary");
    FIND(ClassdbUnregisterExtensionClass, "classdb_unregister_extension_class")(library, &class_name);
}

EXPORTED GDExtensionBool npchost_godot_init(GDExtensionInterfaceGetProcAddress get_proc_address, GDExtensionClassLibraryPtr own, GDExtensionInitialization *initialization) {
    find = get_proc_address;
    library = own;
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return 1;
}
