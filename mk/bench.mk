SITE_SERVER := $(BUILD)/site-server

$(BUILD)/obj/benchmarks/%.o: SM_CPPFLAGS += -Itest

$(SITE_SERVER): $(call objects,$(wildcard benchmarks/server/*.c) test/support/http_server.c \
                               $(wildcard internal/base/*.c))
	$(link)
