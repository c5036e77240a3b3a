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
LOADERS = sim/study/registry.c sim/base/encoding.c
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
