#pragma once

/// Ipse for C99, and for any language that can call C. The C++ headers say more of each call.
///
/// - Nothing throws. A call that can fail gives a status, and `ipse_last_error` says why.
/// - `IPSE_OK` means that the call was answered, not that anyone was accepted: ask `ipse_accepted`.
/// - A call that fails sets its `out` to null, and a null result reads as a reject.
/// - Options or samples on which a call has failed make every later use of them fail in the same
///   way. So a mistake cannot weaken a policy unseen, and only the last status need be checked.
/// - Text is UTF-8 that ends in a zero byte, and every buffer comes with its length. All are
///   copied. Text that Ipse gives back lasts as long as the handle that it came from.
/// - Handles that no call is changing serve many threads. Each `free` takes null.

// NOLINTBEGIN(modernize-*,performance-enum-size,readability-identifier-naming): this is C.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ipse/export.hpp"

#ifdef __cplusplus
extern "C" {
#endif

/// The numbers of these constants never change. Treat any status that you do not know as an error.
typedef int32_t ipse_status;
enum {
  IPSE_OK = 0,
  IPSE_ERROR_INVALID_ARGUMENT = 1,
  IPSE_ERROR_BAD_FILE = 2,
  IPSE_ERROR_UNKNOWN_PERSON = 3,
  IPSE_ERROR_ALREADY_ENROLLED = 4,
  IPSE_ERROR_TAMPERED = 5,
  IPSE_ERROR_KEYS = 6,
  IPSE_ERROR_MODEL = 7,
  IPSE_ERROR_STORE = 8,
  IPSE_ERROR_INTERNAL = 9,
  IPSE_ERROR_OUT_OF_MEMORY = 10
};

typedef int32_t ipse_outcome;
enum { IPSE_REJECT = 0, IPSE_RETRY = 1, IPSE_ACCEPT = 2, IPSE_ENROLLED = 3 };

typedef int32_t ipse_enrol_mode;
enum { IPSE_ENROL_CREATE = 0, IPSE_ENROL_ADD = 1, IPSE_ENROL_REPLACE = 2 };

/// Eight bits a channel, in the order of the name.
typedef int32_t ipse_pixel_format;
enum { IPSE_GREY = 1, IPSE_RGB = 2, IPSE_BGR = 3, IPSE_RGBA = 4, IPSE_BGRA = 5 };

typedef struct ipse_options ipse_options;
typedef struct ipse_samples ipse_samples;
typedef struct ipse_authenticator ipse_authenticator;
typedef struct ipse_result ipse_result;
typedef struct ipse_people ipse_people;

/// Such as "0.1.0".
IPSE_API const char* ipse_version(void);

/// The message of this thread's last failure, until its next one. Never null.
IPSE_API const char* ipse_last_error(void);

// Options.

/// The defaults. Null if memory has run out, which every call that takes options refuses.
IPSE_API ipse_options* ipse_options_new(void);
IPSE_API void ipse_options_free(ipse_options* options);

/// Names and values are the command line's, without the dashes:
/// - text: store, keys, models, pack, fuser, preset
/// - numbers: fmr, threads, at-least, lock-after
/// - traits with commas between: require, exclude
/// - "true" or "false": require-liveness, refresh, allow-reuse, allow-records, unique, renewable,
///   explain
IPSE_API ipse_status ipse_options_set(ipse_options* options, const char* name, const char* value);

/// "passphrase" or "key-bundle". The copy is wiped.
IPSE_API ipse_status ipse_options_set_secret(ipse_options* options, const char* name,
                                             const void* bytes, size_t size);

// Samples. A trait is named as on the command line: "face", "signature-pen", "video".

/// What is given in one call. Null if memory has run out. The copies are wiped.
IPSE_API ipse_samples* ipse_samples_new(void);
IPSE_API void ipse_samples_free(ipse_samples* samples);

/// It is read when the samples are used. It may be a pipe, or "-" for standard input.
IPSE_API ipse_status ipse_samples_add_file(ipse_samples* samples, const char* trait,
                                           const char* path);
/// A whole file, such as a JPEG or a table of pen points.
IPSE_API ipse_status ipse_samples_add_bytes(ipse_samples* samples, const char* trait,
                                            const void* bytes, size_t size);
/// An upright picture, top row first. `stride` is the bytes from row to row; 0 if they are packed.
IPSE_API ipse_status ipse_samples_add_pixels(ipse_samples* samples, const char* trait,
                                             const uint8_t* pixels, size_t size, int32_t width,
                                             int32_t height, size_t stride,
                                             ipse_pixel_format format);
/// A voice, as `count` interleaved values in all. Floats are from -1 to 1.
IPSE_API ipse_status ipse_samples_add_pcm_int16(ipse_samples* samples, const int16_t* pcm,
                                                size_t count, int32_t rate, int32_t channels);
IPSE_API ipse_status ipse_samples_add_pcm_float(ipse_samples* samples, const float* pcm,
                                                size_t count, int32_t rate, int32_t channels);

/// What you know of them all, as on the command line: dpi, risk, vouch-live, step-up, challenge.
IPSE_API ipse_status ipse_samples_set(ipse_samples* samples, const char* name, const char* value);

// Calls.

/// Copies the options. The store, keys and models are opened when first needed. One authenticator
/// serves many threads; make a new one after `fork`.
IPSE_API ipse_status ipse_authenticator_new(const ipse_options* options, ipse_authenticator** out);
IPSE_API void ipse_authenticator_free(ipse_authenticator* authenticator);

/// The outcome is `IPSE_ENROLLED`, or `IPSE_RETRY` if nothing was stored.
IPSE_API ipse_status ipse_enrol(ipse_authenticator* authenticator, const char* id,
                                const ipse_samples* samples, ipse_enrol_mode mode,
                                ipse_result** out);
IPSE_API ipse_status ipse_verify(ipse_authenticator* authenticator, const char* id,
                                 const ipse_samples* samples, ipse_result** out);
IPSE_API ipse_status ipse_identify(ipse_authenticator* authenticator, const ipse_samples* samples,
                                   ipse_result** out);

/// Are these of one person? Both must show the same traits. It needs no store or keys, and so
/// limits no attempts, remembers no samples, and of the policy heeds only require-liveness.
IPSE_API ipse_status ipse_compare(ipse_authenticator* authenticator, const ipse_samples* references,
                                  const ipse_samples* probes, ipse_result** out);

IPSE_API ipse_status ipse_list(ipse_authenticator* authenticator, ipse_people** out);
IPSE_API ipse_status ipse_remove(ipse_authenticator* authenticator, const char* id);
IPSE_API ipse_status ipse_remove_trait(ipse_authenticator* authenticator, const char* id,
                                       const char* trait);
/// Forgets a person's failed attempts.
IPSE_API ipse_status ipse_unlock(ipse_authenticator* authenticator, const char* id);
/// Refills the budget of `ipse_identify`.
IPSE_API ipse_status ipse_unlock_identification(ipse_authenticator* authenticator);

// Results. What is not there, as past the end of a list, is null or 0.

IPSE_API void ipse_result_free(ipse_result* result);

/// True only for `IPSE_ACCEPT`.
IPSE_API bool ipse_accepted(const ipse_result* result);
IPSE_API ipse_outcome ipse_result_outcome(const ipse_result* result);
/// Whom `ipse_identify` accepted.
IPSE_API const char* ipse_result_person(const ipse_result* result);
/// The seconds to wait, when throttled.
IPSE_API int64_t ipse_result_retry_after(const ipse_result* result);
/// Its number in the audit trail.
IPSE_API int64_t ipse_result_event(const ipse_result* result);

IPSE_API size_t ipse_result_reason_count(const ipse_result* result);
/// Stable, such as "no_face".
IPSE_API const char* ipse_result_reason_code(const ipse_result* result, size_t index);
/// Empty where the reason is not about one trait.
IPSE_API const char* ipse_result_reason_trait(const ipse_result* result, size_t index);
IPSE_API const char* ipse_result_reason_message(const ipse_result* result, size_t index);

/// An offer to go on: set it as "step-up" on samples of these traits, within these seconds.
IPSE_API const char* ipse_result_step_up_token(const ipse_result* result);
IPSE_API const char* ipse_result_step_up_trait(const ipse_result* result, size_t index);
IPSE_API int64_t ipse_result_step_up_expires_in(const ipse_result* result);

/// Gives the fused log-likelihood ratio and its false match rate, or false if there are none. Only
/// `ipse_compare` has them without the option "explain". Keep them from whoever is being verified.
IPSE_API bool ipse_result_scores(const ipse_result* result, double* llr, double* fmr);

// People, in order of ID. Likewise.

IPSE_API void ipse_people_free(ipse_people* people);

IPSE_API size_t ipse_people_count(const ipse_people* people);
IPSE_API const char* ipse_people_id(const ipse_people* people, size_t index);
IPSE_API const char* ipse_people_trait(const ipse_people* people, size_t index, size_t trait);
/// Why the record does not open, if it does not.
IPSE_API const char* ipse_people_damage(const ipse_people* people, size_t index);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*,performance-enum-size,readability-identifier-naming)
