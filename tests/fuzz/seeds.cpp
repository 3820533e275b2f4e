// Writes a file of each kind into a folder, for the fuzzer to start from.

#include <iostream>

#include "core/files.hpp"
#include "ipse/ipse.hpp"
#include "media/image.hpp"
#include "protection/envelope.hpp"
#include "protection/payload.hpp"
#include "support/finger_files.hpp"
#include "support/media_files.hpp"
#include "synthetic/eye.hpp"
#include "synthetic/finger.hpp"
#include "synthetic/writer.hpp"

int main(int argc, char** argv) try {
  using namespace ipse;
  using test::Edition;
  const fs::path folder = std::vector<std::string>(argv, argv + argc).at(1);
  int count = 0;
  const auto write = [&](ByteView bytes) {
    write_file(folder / std::format("seed-{}", ++count), bytes, Access::everyone);
  };

  write(test::flat_wsq({70, 45}, 5));
  write(test::flat_wsq({33, 64}, -5, true));
  for (const Edition edition :
       {Edition::iso_2005, Edition::iso_2011, Edition::ansi_2004, Edition::ansi_2009}) {
    write(test::minutiae_record(edition, 2, 12));
  }
  const cv::Mat tiny(8, 8, CV_8UC3, cv::Scalar::all(90));
  for (const char* extension : {".png", ".jpg", ".tif", ".bmp", ".ppm", ".webp"}) {
    write(test::image_file(extension, tiny));
  }
  for (const Sample& sample : {sample_of("fingerprint", synthetic::Finger(1).press(1).picture),
                               sample_of("iris", synthetic::Eye(1).shoot(1).picture)}) {
    write(Encoder().encode(sample).result.value_or(Template{}).bytes);
  }
  write(bytes_of(synthetic::to_csv(synthetic::Writer(1).sign(1)).substr(0, 600)));
  write(test::fpg_file(std::span<const PenPoint>(synthetic::Writer(1).sign(1)).first(20)));
  write(bytes_of(std::string_view("Title\npath;subject\n\"a;b.png\";alice\n")));
  write(bytes_of(std::string_view(R"([{"points":[{"x":1,"y":2,"time":3,"pressure":0.5}]}])")));
  for (const std::string_view table :
       {"time,key,event\n0,a,down\n80,a,up\n", "key,press,release\na,0,80\nb,60,\n",
        "H.a,UD.a.b,H.b\n0.1,-0.02,0.1\n", "t,ax,ay,az\n0,1,0,0\n0.02,1.1,0,0\n",
        "time,button,state,x,y\n12:00:01.5,Left,Pressed,3,4\n"}) {
    write(bytes_of(table));
  }
  const KeySet keys = Keyring::generate(false).newest();
  const SecretBytes templates = payload::serialise(
      std::array{Template{.trait = "face", .bytes = SecretBytes(32), .renewable = true}}, &keys);
  write(templates);
  write(envelope::seal(keys, keys.signing, templates, {}));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "ipse-fuzz-seeds: " << error.what() << '\n';
  return 1;
}
