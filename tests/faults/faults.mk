# make test-faults: runs each command while allocations fail, the disk fills, or a signal comes.

FAULTY_SOURCES = $(wildcard tests/faults/*.c) $(CLI_SOURCES) \
                 $(filter-out sim/base/arena.c,$(LIBRARY_SOURCES))

.PHONY: test-faults
test-faults: all $(BUILD)/faulty-fleetsim
	bash tests/faults/run $(BUILD)

# Only the linker knows who calls these, so the optimizer must not drop them.
$(BUILD)/tests/faults/%.o: override CFLAGS += -fno-lto

# Every allocation from an arena reaches malloc, and so can fail.
$(BUILD)/arena-unshared.o: sim/base/arena.c $(BUILD)/sim/base/arena.o
	$(COMPILE) -DARENA_UNSHARED -c -o $@ $<

$(BUILD)/faulty-fleetsim: $(call objects,$(FAULTY_SOURCES)) $(BUILD)/arena-unshared.o
	$(LINK) $(foreach name,main fopen fclose link mkdir rename,-Wl,--wrap=$(name)) -o $@ $^ $(LIBRARIES)
