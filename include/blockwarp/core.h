/* What every engine shares: statuses, logging, options, devices and pinned memory.
 *
 * Conventions of the whole API:
 *  - A struct begins with its size. Zero one that you fill in and set `size` to its sizeof, as
 *    in `bw_image image = {.size = sizeof image};`. Later releases add fields only at the end,
 *    and zero always means "as before". bw_block, bw_vector, bw_pu_hint, bw_hint_reference,
 *    bw_block_cost and bw_jpeg_file come in arrays: like bw_rational they have no size, and never
 *    change.
 *  - The library never exits, prints or throws. It keeps no pointer that you pass, unless the
 *    function says so.
 *  - A function does not block and may be called from any thread, unless it says otherwise.
 *  - Functions that destroy or release accept NULL.
 *
 * Every engine has a stream, in which each frame sent gives one result, in order:
 *  - After each send, receive until that stops returning BW_OK.
 *  - Send returns BW_AGAIN, and takes nothing, while `async_depth` results wait to be received.
 *  - Receive blocks if no more can be sent until then; otherwise it returns BW_AGAIN, not to wait.
 *  - Sending only NULLs ends the stream. Receive then gives what is left, and after that BW_END.
 *  - A frame sent after all of that has been received begins another stream. Sooner, it is refused.
 */
#ifndef BLOCKWARP_CORE_H
#define BLOCKWARP_CORE_H

#include <stddef.h>
#include <stdint.h>

#define BW_VERSION_MAJOR 0
#define BW_VERSION_MINOR 2
#define BW_VERSION_PATCH 0

#define BW_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the library that is loaded, such as "0.2.0". */
BW_API const char *bw_version(void);

/* Negative statuses are errors, and leave a message for bw_error_message(). */
typedef enum bw_status {
    BW_OK = 0,
    BW_AGAIN = 1,               /* A stream wants its other end served first. */
    BW_END = 2,                 /* A stream or a list has nothing more. */
    BW_ERROR_ARGUMENT = -1,     /* A bad argument, or a call out of order. */
    BW_ERROR_OPTION = -2,       /* An unknown option, a bad value, or options that conflict. */
    BW_ERROR_UNAVAILABLE = -3,  /* The back end or device asked for is not there. */
    BW_ERROR_MEMORY = -4,       /* Host or device memory ran out. */
    BW_ERROR_DEVICE = -5,       /* The GPU or its driver failed. */
    BW_ERROR_IO = -6,           /* A file could not be written. */
    BW_ERROR_LIMIT = -7,        /* The input is past a documented limit. */
    BW_ERROR_INTERNAL = -8,     /* A bug in blockwarp. */
    BW_ERROR_DATA = -9,         /* A file is damaged. */
    BW_ERROR_UNSUPPORTED = -10, /* A file is of a kind that blockwarp does not decode. */
    BW_ERROR_INTERRUPTED = -11  /* The program asked for the call to be abandoned: see bw_host. */
} bw_status;

/* The cause of the calling thread's last error. Valid until that thread's next error. */
BW_API const char *bw_error_message(void);

typedef enum bw_log_level {
    BW_LOG_ERROR = 0,
    BW_LOG_WARNING = 1,
    BW_LOG_INFO = 2,
    BW_LOG_DEBUG = 3
} bw_log_level;

/* Takes one line, without a newline. Calls for one engine never overlap. */
typedef void (*bw_log_fn)(void *opaque, bw_log_level level, const char *message);

/* Returns 1 to abandon the work in hand. It is asked often, from several threads at once. */
typedef int (*bw_interrupt_fn)(void *opaque);

/* What the program lends to an engine. It must all outlive the engine and what the engine made. */
typedef struct bw_host {
    size_t size;
    bw_log_fn log; /* NULL discards the log. */
    void *log_opaque;
    void *cuda_context; /* The CUcontext to work in. NULL: the primary context of `device`. */
    bw_interrupt_fn interrupted; /* Ends long work on the CPU early, except JPEG's. May be NULL. */
    void *interrupt_opaque;
} bw_host;

/* Options ----------------------------------------------------------------------------------------
 * An engine is made from a string such as "range=16:block=8". A backslash makes the next
 * character literal, so a value writes a colon as "\:" and a backslash as "\\". */

typedef enum bw_engine { BW_ENGINE_ME = 0, BW_ENGINE_OILPAINT = 1, BW_ENGINE_JPEG = 2 } bw_engine;

typedef enum bw_option_type {
    BW_OPTION_INTEGER = 0, /* From `min` to `max`. */
    BW_OPTION_REAL = 1,    /* Likewise, or one of its `choices` if it has any. */
    BW_OPTION_CHOICE = 2,  /* One of `choices`. */
    BW_OPTION_FLAGS = 3,   /* Any of `choices`, joined by '+'. */
    BW_OPTION_PATH = 4,
    BW_OPTION_BOOLEAN = 5, /* 0 or false, 1 or true. */
    BW_OPTION_RATE = 6     /* From `min` to `max`, written as 60, 29.97 or 60000/1001. */
} bw_option_type;

typedef struct bw_option {
    size_t size;
    const char *name;
    const char *help;
    bw_option_type type;
    const char *default_value; /* NULL where there is none or it follows other options. */
    double min, max;
    size_t choice_count;
    const char *const *choices;
    const char *const *choice_help;
    const char *alias_of; /* The option that this is another name for, or NULL. */
    int32_t adjustable;   /* 1 if it can be changed while the engine runs. */
    int32_t reserved;
} bw_option;

/* An engine's options in their documented order; NULL past the last. They are never freed. */
BW_API const bw_option *bw_option_at(bw_engine engine, size_t index);

/* Checks an option string as creating the engine would, but touches no device and no file. */
BW_API bw_status bw_options_check(bw_engine engine, const char *options);

/* Devices ------------------------------------------------------------------------------------- */

typedef struct bw_device_info {
    size_t size;
    char backend[16];      /* The value of the option `backend` that selects it... */
    int32_t index;         /* ...and that of `device`. */
    int32_t usable;        /* 0 if it cannot be used; `detail` then says why. */
    uint64_t memory_bytes; /* 0 for the CPU. */
    char name[128];
    char detail[256]; /* Compute capability, instruction set and threads, or the cause. */
    int32_t is_gpu;   /* OpenCL also offers CPUs, which backend=auto passes over. */
    int32_t reserved;
} bw_device_info;

/* Describes entry `position` of this machine's devices, by back end; BW_END past the last. A back
 * end that has no device is one entry that is not usable. May block while the driver starts. */
BW_API bw_status bw_device_query(size_t position, bw_device_info *info);

/* The device that an engine runs on. It belongs to the engine. */
typedef struct bw_device bw_device;

BW_API bw_status bw_device_describe(const bw_device *device, bw_device_info *info);

/* Host memory that `device` reads without an intermediate copy: see BW_MEMORY_PINNED. On the CPU
 * it is ordinary memory. A buffer may outlive the engine. Both calls may block. */
typedef struct bw_buffer bw_buffer;

BW_API bw_status bw_buffer_create(const bw_device *device, size_t bytes, bw_buffer **buffer);
BW_API void bw_buffer_destroy(bw_buffer *buffer);
BW_API void *bw_buffer_data(const bw_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
