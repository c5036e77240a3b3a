# make            the program and the libraries, in build/; installs nothing
# make demo       installs what is missing, builds, and gives advice on a generated trace
# make test       installs what is missing, builds, and runs the tests
# make install, uninstall, dist, static   see docs/install.md
# make test-caches       runs the engine's property tests in a build that checks its caches
# make test-faults       runs each command while memory or the disk runs out, or a signal comes
# make test-baselines    holds the policies to the figures in bench/baselines
# make test-instructions fails if a replay takes a tenth more instructions than bench/instructions.txt
# make count-instructions   rewrites that file
# make bench [ROWS="short deep"]   times large replays against their targets; see bench/table.sh
# make fuzz [FUZZ_SECONDS=120] [FUZZ_TARGETS="csv swf"]   see docs/testing.md
# make test-slurm        runs a sweep and the lines of --deploy through a real Slurm, on loopback
# make test-prometheus   pages a made-up site out of a real Prometheus, on loopback
# make test-browser      uses the report in the chromium on the PATH; needs Node

# Not from the environment, where the name is common: `make clean` removes this folder.
BUILD = build
# The engine is many small functions in many files. GCC 10 and later can link it whole this way.
LINKS_WHOLE := $(shell LC_ALL=C $(CC) -v 2>&1 | grep -c '^gcc version [1-9][0-9]')
USUAL_CFLAGS = $(strip -O3 -g $(if $(filter 1,$(LINKS_WHOLE)),-flto=auto))
CFLAGS ?= $(USUAL_CFLAGS)
OBJCOPY ?= objcopy

MAKEFLAGS += --no-print-directory
VERSION := $(shell sed -n 's/.*FSIM_VERSION "\(.*\)"/\1/p' include/fleetsim/types.h)
SONAME = libfleetsim.so.$(firstword $(subst ., ,$(VERSION)))

WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
           -Wformat=2 -Wundef -Wvla -Wno-format-truncation -Wno-missing-field-initializers
INCLUDES = -Iinclude -Isim -I. -I$(BUILD) -D_GNU_SOURCE
TEST_INCLUDES = -Itests -DSOURCE_FOLDER='"$(CURDIR)"' -DBUILD_FOLDER='"$(abspath $(BUILD))"' \
                -DCOMPILER='"$(LINK)"' -DLINKED_LIBRARIES='"$(LIBRARIES)"'
# Without contraction a replay gives the same bytes on every processor.
CODE = -fPIC -fvisibility=hidden -ffp-contract=off -pthread
COMPILE = $(CC) -std=c11 $(CODE) $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)
CJSON = -lcjson
LIBRARIES = -lgsl -lgslcblas -lcsv $(CJSON) -lyaml -larchive -lpng -lunistring -lnettle -lz -lzstd \
            -lxxhash -ldl -lm -pthread

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

MODULE_SOURCES = $(sort $(wildcard policies/*.c))
CLI_SOURCES = $(call sources,sim/cli)
LIBRARY_SOURCES = $(filter-out $(CLI_SOURCES),$(call sources,sim traces policies))
SUITES = $(filter %_test.c,$(call sources,tests))
TEST_SOURCES = $(SUITES) $(call sources,tests/support tests/reference) $(FUZZ_SOURCES)
FUZZ_SOURCES = $(filter-out %_test.c %/main.c,$(call sources,tests/fuzz))

# Headers that the build writes into $(BUILD), before it compiles anything.
GENERATED = $(BUILD)/modules.def $(BUILD)/metrics.def
GENERATED += $(BUILD)/report.css.inc $(BUILD)/report.js.inc

.PHONY: all demo test test-prometheus test-browser check lint-flags clean
.DELETE_ON_ERROR:

# Building

all: $(BUILD)/fleetsim $(BUILD)/libfleetsim.a $(BUILD)/libfleetsim.so

all: $(BUILD)/fleetsim-prometheus
$(BUILD)/fleetsim-prometheus: sim/cli/fleetsim-prometheus
	install -D $< $@

# The script must stand alone, so it holds the list of metrics, and the reader is given a copy.
$(BUILD)/metrics.def: sim/cli/fleetsim-prometheus
	@mkdir -p $(@D)
	sed -En 's/^metric +([^ ]+) +([^ ]+) +([^ ]+).*/METRIC(\1, \2, \3)/p' $< >$@

$(BUILD)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Each file at the top of policies/ is a plug-in that is built in, under an entry of its own name.
$(call objects,$(MODULE_SOURCES)): CODE += -DFSIM_ENTRY=builtin_$(basename $(@F))

$(BUILD)/modules.def: policies
	@mkdir -p $(@D)
	printf 'BUILT_IN(builtin_%s)\n' $(basename $(notdir $(MODULE_SOURCES))) >$@

# The report's style and scripts, as lists of bytes.
$(BUILD)/report.css.inc: sim/report/html/assets/report.css
$(BUILD)/report.js.inc: $(sort $(wildcard sim/report/html/assets/*.js))
$(BUILD)/report.css.inc $(BUILD)/report.js.inc:
	@mkdir -p $(@D)
	od -An -v -tu1 $^ | sed 's/[0-9][0-9]*/&,/g' >$@

# The whole library as one object, which the program, both libraries and the tests share.
$(BUILD)/library.o: $(call objects,$(LIBRARY_SOURCES))
	$(CC) $(CODE) $(CFLAGS) $(if $(filter -flto%,$(CFLAGS)),-flinker-output=nolto-rel) -r -nostdlib -o $@ $^

$(BUILD)/fleetsim: $(call objects,$(CLI_SOURCES)) $(BUILD)/library.o
	$(LINK) -o $@ $^ $(LIBRARIES)

$(BUILD)/libfleetsim.a: $(BUILD)/library.o
	$(OBJCOPY) --localize-hidden $< $(BUILD)/libfleetsim.o
	$(AR) rcs $@ $(BUILD)/libfleetsim.o

$(BUILD)/libfleetsim.so: $(BUILD)/library.o
	$(LINK) -shared -Wl,-soname,$(SONAME) -o $@ $^ $(LIBRARIES)
	ln -sf libfleetsim.so $(BUILD)/$(SONAME)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(patsubst %.c,$(BUILD)/%.d,$(call sources,sim traces policies tests bench)))

# Trying and testing. These start make again, since the compiler may only just have arrived.

JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc 2>/dev/null || echo 1))

demo:
	@sh .ci/install-packages build
	@echo "Building $(BUILD)/fleetsim"
	@$(MAKE) -s $(JOBS) all
	$(BUILD)/fleetsim generate -o $(BUILD)/demo
	$(BUILD)/fleetsim advise $(BUILD)/demo/trace.csv -c $(BUILD)/demo/cluster.json -o $(BUILD)/demo/results

test:
	@sh .ci/install-packages build test
	@$(MAKE) -s $(JOBS) check

# The tests alone: it installs nothing.
SHARDS ?= 1
check: all $(BUILD)/run-tests
	seq $(SHARDS) | xargs -P $(SHARDS) -I {} env SHARDS=$(SHARDS) SHARD={} $(BUILD)/run-tests

# It installs nothing, since Debian's package starts a server of its own.
test-prometheus: all
	bash tests/prometheus.sh $(BUILD)

test-browser: all
	timeout 600 node tests/browser/run.js $(BUILD)

.PHONY: test-caches
test-caches:
	@$(MAKE) -s $(JOBS) check BUILD=$(BUILD)/caches CFLAGS="-O1 -DCHECK_CACHES" \
	    SUITES="$(patsubst %,tests/engine/%_test.c,preempt properties queue reference)"

# The policies against bench/baselines, and then a program with a planted fault, which must fail.
.PHONY: test-baselines
test-baselines: all
	bash bench/baselines.sh $(BUILD)
	bash tests/planted_regression.sh $(COMPILE) $(call objects,$(CLI_SOURCES)) $(BUILD)/library.o $(LIBRARIES)

.PHONY: bench test-instructions count-instructions
bench:
	@sh .ci/install-packages build bench
	@$(MAKE) -s $(JOBS) all
	@CC="$(CC)" bash bench/table.sh $(BUILD) $(ROWS)

# The counts are of a program with the usual flags: this build's if it has them, or else its own.
ifeq ($(filter-out -Werror,$(CFLAGS) $(CPPFLAGS) $(LDFLAGS)),$(USUAL_CFLAGS))
test-instructions count-instructions: $(BUILD)/fleetsim
	@sh .ci/install-packages count
	@CC="$(CC)" bash bench/instructions.sh $(@:-instructions=) $<
else
test-instructions count-instructions:
	@$(MAKE) -s $(JOBS) BUILD=$(BUILD)/counted CFLAGS="$(USUAL_CFLAGS)" CPPFLAGS= LDFLAGS= $@
endif

# It needs root, for its namespaces. It installs nothing, since Debian's packages start servers.
.PHONY: test-slurm
test-slurm: all
	set -e; for script in tests/slurm_*.sh; do bash $$script $(BUILD); done

$(BUILD)/tests/%.o: INCLUDES += $(TEST_INCLUDES)
$(BUILD)/tests/%.o: CFLAGS := $(filter-out -flto%,$(CFLAGS:-O3=-O1))
# Optimizing a suite takes longer than it saves.
$(call objects,$(SUITES)): override CFLAGS += -O0
$(call objects,tests/study/library_test.c): Makefile

$(BUILD)/run-tests: $(call objects,$(TEST_SOURCES)) $(BUILD)/library.o
	$(LINK) -o $@ $^ $(shell pkg-config --libs check) $(LIBRARIES)

# Clang does not define the macro by which the arenas know of AddressSanitizer.
FUZZ_SECONDS ?= 120
FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
             -fno-sanitize-coverage=trace-cmp -w -D__SANITIZE_ADDRESS__

.PHONY: fuzz
fuzz:
	@sh .ci/install-packages build fuzz
	@$(MAKE) -s BUILD=$(BUILD)/fuzz CC=clang CFLAGS="$(FUZZ_FLAGS)" $(BUILD)/fuzz/fuzzer
	@sh tests/fuzz/run $(BUILD)/fuzz/fuzzer $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(BUILD)/fuzzer: $(call objects,tests/fuzz/main.c $(FUZZ_SOURCES) $(LIBRARY_SOURCES))
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

lint-flags: $(GENERATED)
	@printf '%s\n' $(INCLUDES) $(TEST_INCLUDES)

include tests/faults/faults.mk

# Installing and packing. docs/install.md is the guide.

PREFIX ?= /usr/local
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
MANDIR = $(PREFIX)/share/man
DOCDIR = $(PREFIX)/share/doc/fleetsim

PROGRAMS = fleetsim fleetsim-prometheus
HEADERS = $(notdir $(wildcard include/fleetsim/*.h))
DOCUMENTS = $(wildcard README.md docs/*.md docs/*.png docs/policies/*.md docs/examples/*.*)
SHARED = libfleetsim.so.$(VERSION)
# With what the parts of libarchive.a that are used need in turn.
STATIC_LIBRARIES = $(patsubst -larchive,-larchive -llzma -lbz2,$(LIBRARIES))

.PHONY: install uninstall dist static test-install test-minimal

all: $(BUILD)/fleetsim.1
$(BUILD)/fleetsim.1: docs/man/write docs/man/fleetsim.1.in $(addprefix $(BUILD)/,$(PROGRAMS))
	sh docs/man/write $(BUILD) <docs/man/fleetsim.1.in >$@

PKG_CONFIG_LINES = 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: fleetsim' \
    'Description: GPU cluster scheduling simulator' 'Version: $(VERSION)' \
    'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lfleetsim' 'Libs.private: $(STATIC_LIBRARIES)'

install: all
	install -D -t "$(DESTDIR)$(BINDIR)" $(addprefix $(BUILD)/,$(PROGRAMS))
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/fleetsim" $(addprefix include/fleetsim/,$(HEADERS))
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/libfleetsim.a
	install -m 644 $(BUILD)/libfleetsim.so "$(DESTDIR)$(LIBDIR)/$(SHARED)"
	ln -sf $(SHARED) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libfleetsim.so"
	install -D -m 644 /dev/null "$(DESTDIR)$(LIBDIR)/pkgconfig/fleetsim.pc"
	printf '%s\n' $(PKG_CONFIG_LINES) >"$(DESTDIR)$(LIBDIR)/pkgconfig/fleetsim.pc"
	install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man1" $(BUILD)/fleetsim.1
	for file in $(DOCUMENTS); do install -D -m 644 $$file "$(DESTDIR)$(DOCDIR)/$$file" || exit; done

within = $(foreach name,$(2),"$(DESTDIR)$(1)/$(name)")

uninstall:
	rm -f $(call within,$(BINDIR),$(PROGRAMS)) $(call within,$(INCLUDEDIR)/fleetsim,$(HEADERS)) \
	    $(call within,$(LIBDIR),libfleetsim.a libfleetsim.so $(SONAME) $(SHARED) pkgconfig/fleetsim.pc) \
	    $(call within,$(MANDIR),man1/fleetsim.1) $(call within,$(DOCDIR),$(DOCUMENTS))
	@rmdir $(call within,$(INCLUDEDIR),fleetsim) $(call within,$(DOCDIR),docs/examples docs/policies docs) \
	    "$(DESTDIR)$(DOCDIR)" 2>/dev/null || true

# The last commit, so that no trace which lies about in the tree is given away with it.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=fleetsim-$(VERSION)/ -o $(BUILD)/fleetsim-$(VERSION).tar.gz HEAD

# One file that needs no library. Debian has no libcjson.a, so cJSON is compiled here.

STATIC = $(BUILD)/static
CJSON_SRC ?= $(STATIC)/cjson

static:
	@sh .ci/install-packages build static $(if $(wildcard $(CJSON_SRC)/cJSON.c),,source)
	@$(MAKE) -s $(JOBS) $(STATIC)/fleetsim
	@echo "Built $(STATIC)/fleetsim"

$(STATIC)/cjson/cJSON.c:
	sh .ci/fetch-source libcjson-dev $(@D)

$(STATIC)/cJSON.o: $(CJSON_SRC)/cJSON.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c -o $@ $<

# These load code while they run: plug-ins, and iconv's modules.
LOADERS = sim/study/policy/registry.c sim/base/encoding.c
$(STATIC)/sim/%.o: sim/%.c $(BUILD)/sim/%.o
	@mkdir -p $(@D)
	$(COMPILE) -DWITHOUT_PLUGINS -c -o $@ $<

$(STATIC)/fleetsim: CJSON =
$(STATIC)/fleetsim: $(STATIC)/cJSON.o $(LOADERS:%.c=$(STATIC)/%.o) \
        $(call objects,$(CLI_SOURCES) $(filter-out $(LOADERS),$(LIBRARY_SOURCES)))
	$(LINK) -static -o $@ $^ $(STATIC_LIBRARIES)

test-install:
	@sh .ci/install-packages build test static source install
	bash tests/install/run

# As root: a new minimal Debian, and `make demo`, `make test` and `make static` in it.
test-minimal:
	@sh .ci/install-packages minimal
	bash tests/install/minimal
