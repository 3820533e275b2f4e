#include "pack/download.hpp"

#include <curl/curl.h>

#include <array>
#include <exception>
#include <memory>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/locations.hpp"

namespace ipse {
namespace {

struct Transfer {
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl{curl_easy_init(), curl_easy_cleanup};
  std::string task;
  Progress progress;
  Bytes body;
  std::exception_ptr failure;  // An exception must not unwind through libcurl.
};

std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* user) {
  Transfer& transfer = *static_cast<Transfer*>(user);
  try {
    transfer.body.append_range(bytes_of(std::string_view(data, size)));
    curl_off_t total = 0;
    curl_easy_getinfo(transfer.curl.get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    if (transfer.progress && total > 0) {
      transfer.progress(transfer.task, transfer.body.size(), static_cast<std::uint64_t>(total));
    }
    return size;
  } catch (...) {
    transfer.failure = std::current_exception();
    return CURL_WRITEFUNC_ERROR;
  }
}

// The system's certificates include a company proxy's; those built into libcurl would not.
std::optional<std::string> certificate_bundle() {
  for (const char* variable : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (auto chosen = environment(variable)) return chosen;
  }
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem"}) {
    if (fs::exists(path)) return path;
  }
  return std::nullopt;
}

}  // namespace

void download(const std::string& url, const std::string& sha256_hex, const fs::path& file,
              const Progress& progress) {
  Transfer transfer;
  transfer.task = "downloading " + file.filename().string();
  transfer.progress = progress;
  CURL* curl = transfer.curl.get();
  if (curl == nullptr) fail(ErrorCode::internal, "libcurl did not start");

  std::array<char, CURL_ERROR_SIZE> cause{};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "ipse/" IPSE_VERSION);
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 15L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 60L);
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(largest_model));
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  if (const auto bundle = certificate_bundle()) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, bundle->c_str());
  }

  const CURLcode status = curl_easy_perform(curl);
  transfer.curl.reset();
  if (transfer.failure) std::rethrow_exception(transfer.failure);
  if (status != CURLE_OK) {
    fail(ErrorCode::model, "{}", cause[0] != '\0' ? cause.data() : curl_easy_strerror(status));
  }
  const std::string actual = to_hex(sha256(transfer.body));
  if (actual != sha256_hex) fail(ErrorCode::model, "its SHA-256 is {}, not {}", actual, sha256_hex);
  write_file(file, transfer.body, Access::everyone);
}

}  // namespace ipse
