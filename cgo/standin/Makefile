# Builds ../build/standin.so, two pretend GPUs for tests, after the Makefile above has found libtorch. See docs/developing.md.

BUILD := ../build
INCLUDES := -isystem $(BUILD)/libtorch/include
# Hidden, or our copies of libtorch's inline functions would replace its own.
FLAGS := -std=c++20 -Og -fPIC -fvisibility=hidden -Wall -Wextra $(CXXFLAGS)

include $(BUILD)/libtorch.mk

ifdef TORCH_CUDA
none:
	@echo "The stand-in GPU is not built: this libtorch has CUDA of its own."
endif

# One translation unit, since nearly all the time goes to libtorch's headers.
$(BUILD)/standin.so: $(wildcard *.cc *.h) $(BUILD)/libtorch.mk $(BUILD)/flags Makefile
	printf '#include "%s"\n' *.cc | $(CXX) $(FLAGS) $(INCLUDES) -shared -o $@ -x c++ - \
		-L$(BUILD)/libtorch/lib -Wl,-rpath,'$$ORIGIN/libtorch/lib' -ltorch_cpu -lc10

.DELETE_ON_ERROR:
