#include "support/loopback_server.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <format>
#include <stdexcept>

namespace ipse::test {

LoopbackServer::LoopbackServer(Handler handler)
    : handler_(std::move(handler)), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, generic, size) != 0 || listen(socket_, 8) != 0 ||
      getsockname(socket_, generic, &size) != 0) {
    throw std::runtime_error("cannot listen on the loopback address");
  }
  url_ = std::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  thread_ = std::thread([this] { serve(); });
}

LoopbackServer::~LoopbackServer() {
  shutdown(socket_, SHUT_RDWR);
  thread_.join();
  close(socket_);
}

std::string LoopbackServer::ok(const std::string& body) {
  return std::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
}

void LoopbackServer::serve() const {
  for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client)) {
    std::string request;
    for (char c = 0; !request.ends_with("\r\n\r\n") && read(client, &c, 1) == 1;) {
      request += c;
    }
    const std::string response = handler_(request.substr(0, request.find('\r')));
    send(client, response.data(), response.size(), MSG_NOSIGNAL);
  }
}

}  // namespace ipse::test
