#include "test_models/state_dict.hpp"

#include "core/files.hpp"

namespace ipse::test_models {
namespace {

/// Any pickled value, as far as we need it: a call is its arguments.
struct Value {
  std::string text{};
  std::int64_t number = 0;
  std::vector<Value> items{};
};

class Unpickler {
 public:
  explicit Unpickler(ByteView pickle) : reader_(pickle, ErrorCode::model) {}

  /// The outermost dictionary's keys and values, in turn.
  std::vector<Value> run() {
    for (char opcode = 0; (opcode = reader_.read<char>()) != '.';) {
      execute(opcode);
    }
    return stack_.at(0).items;
  }

 private:
  void execute(char opcode) {
    switch (opcode) {
      case '\x80':
        reader_.take(1);
        break;  // Protocol.
      case '(':
        marks_.push_back(stack_.size());
        break;
      case 'c':
        stack_.push_back({.text = line() + "." + line()});
        break;
      case 'X':
        stack_.push_back({.text = reader_.text()});
        break;
      case 'K':
        stack_.push_back({.number = reader_.read<std::uint8_t>()});
        break;
      case 'M':
        stack_.push_back({.number = reader_.read<std::uint16_t>()});
        break;
      case 'J':
        stack_.push_back({.number = reader_.read<std::int32_t>()});
        break;
      case ')':
      case '}':
      case '\x88':
      case '\x89':
        stack_.emplace_back();
        break;  // (), {}, booleans.
      case '\x85':
        stack_.push_back({.items = pop(1)});
        break;
      case '\x86':
        stack_.push_back({.items = pop(2)});
        break;
      case '\x87':
        stack_.push_back({.items = pop(3)});
        break;
      case 't':
        stack_.push_back({.items = pop_to_mark()});
        break;
      case 'R':
        stack_.push_back(pop(2)[1]);
        break;  // A call.
      case 'b':
        pop(1);
        break;  // An object's attributes.
      case 'Q':
        break;  // A storage's description stands for the storage.
      case 's':
        extend(pop(2));
        break;
      case 'u':
        extend(pop_to_mark());
        break;
      case 'q':
        memo_[reader_.read<std::uint8_t>()] = stack_.back();
        break;
      case 'r':
        memo_[reader_.read<std::uint32_t>()] = stack_.back();
        break;
      case 'h':
        stack_.push_back(memo_.at(reader_.read<std::uint8_t>()));
        break;
      case 'j':
        stack_.push_back(memo_.at(reader_.read<std::uint32_t>()));
        break;
      default:
        fail(ErrorCode::model, "unexpected pickle opcode {:#x}", opcode);
    }
  }

  std::string line() {
    std::string text;
    for (char c = 0; (c = reader_.read<char>()) != '\n';) {
      text += c;
    }
    return text;
  }

  std::vector<Value> pop(std::size_t count) {
    if (count > stack_.size()) fail(ErrorCode::model, "a damaged pickle");
    std::vector<Value> top(std::from_range, std::span(stack_).last(count));
    stack_.resize(stack_.size() - count);
    return top;
  }

  std::vector<Value> pop_to_mark() {
    const std::size_t mark = marks_.at(marks_.size() - 1);
    marks_.pop_back();
    return pop(stack_.size() - mark);
  }

  void extend(const std::vector<Value>& items) { stack_.back().items.append_range(items); }

  ByteReader reader_;
  std::vector<Value> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::uint32_t, Value> memo_;
};

}  // namespace

std::map<std::string, Tensor> read_state_dict(const fs::path& folder) {
  const std::vector<Value> items = Unpickler(read_file(folder / "data.pkl", megabyte)).run();
  std::map<std::string, Tensor> tensors;
  for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
    // A tensor is (storage, offset, shape, ...), and a storage ("storage", type, file, ...).
    const std::vector<Value>& arguments = items[i + 1].items;
    const std::vector<Value>& storage = arguments.at(0).items;
    if (!storage.at(1).text.contains("FloatStorage")) continue;
    Tensor& tensor = tensors[items[i].text];
    for (const Value& size : arguments.at(2).items) {
      tensor.shape.push_back(size.number);
    }
    tensor.bytes = read_file(folder / "data" / storage.at(2).text, 16 * megabyte);
  }
  return tensors;
}

}  // namespace ipse::test_models
