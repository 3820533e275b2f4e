// Are two samples of one person? It needs no store: compare-c TRAIT REFERENCE PROBE

#include <ipse/ipse.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 4) {
    fputs("usage: TRAIT REFERENCE PROBE\n", stderr);
    return 2;
  }
  ipse_options* options = ipse_options_new();
  ipse_samples* reference = ipse_samples_new();
  ipse_samples* probe = ipse_samples_new();
  ipse_options_set(options, "fmr", "1e-5");
  ipse_samples_add_file(reference, argv[1], argv[2]);
  ipse_samples_add_file(probe, argv[1], argv[3]);

  ipse_authenticator* auth = NULL;
  ipse_result* result = NULL;
  if (ipse_authenticator_new(options, &auth) != IPSE_OK ||
      ipse_compare(auth, reference, probe, &result) != IPSE_OK) {
    fprintf(stderr, "%s\n", ipse_last_error());
  }
  const bool accepted = ipse_accepted(result);
  puts(accepted ? "accept" : "not accepted");
  double llr = 0;
  if (ipse_result_scores(result, &llr, NULL)) fprintf(stderr, "LLR %.1f\n", llr);

  ipse_result_free(result);
  ipse_authenticator_free(auth);
  ipse_samples_free(probe);
  ipse_samples_free(reference);
  ipse_options_free(options);
  return accepted ? 0 : 1;
}
