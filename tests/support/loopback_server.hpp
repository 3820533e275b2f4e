#pragma once

#include <functional>
#include <string>
#include <thread>

namespace ipse::test {

/// A small HTTP server on 127.0.0.1, on a port of its own, until it goes out of scope.
class LoopbackServer {
 public:
  /// Given a request's first line; returns the whole response.
  using Handler = std::function<std::string(const std::string& request_line)>;

  explicit LoopbackServer(Handler handler);
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer();

  [[nodiscard]] const std::string& url() const { return url_; }

  static std::string ok(const std::string& body);

 private:
  void serve() const;

  Handler handler_;
  int socket_;
  std::string url_;
  std::thread thread_;
};

}  // namespace ipse::test
