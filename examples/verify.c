// Enrols a person with one sample, and verifies another: verify-c ID TRAIT REFERENCE PROBE

#include <ipse/ipse.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 5) {
    fputs("usage: ID TRAIT REFERENCE PROBE\n", stderr);
    return 2;
  }
  // A mistake here makes the call that uses the handle fail.
  ipse_options* options = ipse_options_new();
  ipse_samples* reference = ipse_samples_new();
  ipse_samples* probe = ipse_samples_new();
  ipse_options_set(options, "lock-after", "20");
  ipse_samples_add_file(reference, argv[2], argv[3]);
  ipse_samples_add_file(probe, argv[2], argv[4]);

  ipse_authenticator* auth = NULL;
  ipse_result* result = NULL;
  ipse_status status = ipse_authenticator_new(options, &auth);
  if (status == IPSE_OK) status = ipse_enrol(auth, argv[1], reference, IPSE_ENROL_CREATE, &result);
  if (ipse_result_outcome(result) == IPSE_ENROLLED) {
    ipse_result_free(result);
    status = ipse_verify(auth, argv[1], probe, &result);
  }

  const bool accepted = ipse_accepted(result);
  puts(accepted ? "accept" : "not accepted");
  if (status != IPSE_OK) fprintf(stderr, "%s\n", ipse_last_error());
  for (size_t i = 0; i < ipse_result_reason_count(result); ++i) {
    fprintf(stderr, "%s\n", ipse_result_reason_message(result, i));
  }

  ipse_result_free(result);
  ipse_authenticator_free(auth);
  ipse_samples_free(probe);
  ipse_samples_free(reference);
  ipse_options_free(options);
  return accepted ? 0 : 1;
}
