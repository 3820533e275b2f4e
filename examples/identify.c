// Says whose grey frame comes on standard input: identify-c TRAIT WIDTH HEIGHT < FRAME

#include <ipse/ipse.h>
#include <stdio.h>
#include <stdlib.h>

static uint8_t pixels[1920 * 1080];

int main(int argc, char** argv) {
  if (argc != 4) {
    fputs("usage: TRAIT WIDTH HEIGHT < FRAME\n", stderr);
    return 2;
  }
  const size_t size = fread(pixels, 1, sizeof pixels, stdin);
  ipse_options* options = ipse_options_new();
  ipse_samples* frame = ipse_samples_new();
  ipse_samples_add_pixels(frame, argv[1], pixels, size, (int32_t)strtol(argv[2], NULL, 10),
                          (int32_t)strtol(argv[3], NULL, 10), 0, IPSE_GREY);

  ipse_authenticator* auth = NULL;
  ipse_result* result = NULL;
  if (ipse_authenticator_new(options, &auth) != IPSE_OK ||
      ipse_identify(auth, frame, &result) != IPSE_OK) {
    fprintf(stderr, "%s\n", ipse_last_error());
  }
  const bool accepted = ipse_accepted(result);
  puts(accepted ? ipse_result_person(result) : "no one");

  ipse_result_free(result);
  ipse_authenticator_free(auth);
  ipse_samples_free(frame);
  ipse_options_free(options);
  return accepted ? 0 : 1;
}
