// Assembles a TorchScript module and writes it as an archive.
#include <torch/csrc/jit/api/module.h>
#include <unistd.h>

#include <algorithm>
#include <ostream>

#include "boundary.h"

using namespace mathtree;
using torch::jit::Module;

namespace {

struct Script {
  std::shared_ptr<torch::jit::CompilationUnit> unit = std::make_shared<torch::jit::CompilationUnit>();
  Module root{"__torch__.Solver", unit};
  torch::jit::ExtraFilesMap files;

  // The submodule at a dotted path, made on first use.
  Module module(const std::string &path) {
    if (path.empty()) return root;
    auto [parent, name] = locate(path);
    if (!parent.hasattr(name)) {
      std::string type = path;
      std::replace(type.begin(), type.end(), '.', '_');
      parent.register_module(name, Module("__torch__.Solver_" + type, unit));
    }
    return parent.attr(name).toModule();
  }

  std::pair<Module, std::string> locate(const std::string &path) {
    size_t dot = path.rfind('.');
    if (dot == std::string::npos) return {root, path};
    return {module(path.substr(0, dot)), path.substr(dot + 1)};
  }

  void add(const std::string &path, const c10::IValue &attribute) {
    auto [owner, name] = locate(path);
    owner.register_attribute(name, attribute.type(), attribute);
  }
};

Script &script(MTScript handle) { return *static_cast<Script *>(handle); }

// libtorch's writer throws from its destructor after a failed write, which would abort the process.
// So this sink claims that every write succeeded, and keeps the first error for the caller.
class FileSink : public std::streambuf {
 public:
  FileSink(int descriptor, int *error) : descriptor_(descriptor), error_(error) {}

 protected:
  std::streamsize xsputn(const char *data, std::streamsize size) override {
    for (std::streamsize done = 0; done < size && *error_ == 0;) {
      ssize_t written = write(descriptor_, data + done, size - done);
      if (written >= 0) {
        done += written;
      } else if (errno != EINTR) {
        *error_ = errno;
      }
    }
    return size;
  }

 private:
  int descriptor_;
  int *error_;
};

}  // namespace

MTError mt_script_new(MTScript *result) {
  return attempt([&] { *result = new Script; });
}

void mt_script_free(MTScript handle) { delete &script(handle); }

MTError mt_script_tensor(MTScript handle, const char *path, MTTensor host, bool parameter) {
  return attempt([&] {
    auto [owner, name] = script(handle).locate(path);
    owner.register_parameter(name, tensor(host), /*is_buffer=*/!parameter);
  });
}

MTError mt_script_strings(MTScript handle, const char *path, const char *joined, const int64_t *lengths, int64_t count) {
  return attempt([&] {
    c10::List<std::string> items;
    for (int64_t i = 0; i < count; joined += lengths[i++]) items.push_back(std::string(joined, lengths[i]));
    script(handle).add(path, items);
  });
}

MTError mt_script_integers(MTScript handle, const char *path, const int64_t *values, int64_t count) {
  return attempt([&] { script(handle).add(path, c10::List<int64_t>(at::IntArrayRef(values, count))); });
}

MTError mt_script_index(MTScript handle, const char *path, const char *list) {
  return attempt([&] {
    c10::Dict<std::string, int64_t> positions;
    auto [owner, name] = script(handle).locate(list);
    const c10::IValue items = owner.attr(name);
    for (const c10::IValue &item : items.toListRef()) positions.insert(item.toStringRef(), positions.size());
    script(handle).add(path, positions);
  });
}

MTError mt_script_define(MTScript handle, const char *path, const char *source) {
  return attempt([&] { script(handle).module(path).define(source); });
}

MTError mt_script_file(MTScript handle, const char *name, const char *content, int64_t bytes) {
  return attempt([&] { script(handle).files[name] = std::string(content, bytes); });
}

MTError mt_script_save(MTScript handle, int descriptor, int *write_errno) {
  return attempt([&] {
    // Python reads the attribute in eval() and train().
    for (Module module : script(handle).root.modules()) {
      module.register_attribute("training", c10::BoolType::get(), false);
    }
    FileSink sink(descriptor, write_errno);
    std::ostream stream(&sink);
    script(handle).root.save(stream, script(handle).files);
  });
}
