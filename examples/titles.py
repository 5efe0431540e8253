"""Prints each page's URL and title, until Ctrl-C: python3 titles.py https://example.com/"""
import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from ctypes import CDLL, CFUNCTYPE, byref, c_char_p, c_void_p

sm = CDLL("libsitemapper.so.1")
sm.sm_error_new.restype, sm.sm_error_message.restype = c_void_p, c_char_p
config, crawl, error = c_void_p(), c_void_p(), c_void_p(sm.sm_error_new())


def print_title(_: int, line: bytes) -> None:
    try:
        os.write(1, "{url} {title}\n".format_map(json.loads(line)).encode())
    except BrokenPipeError:  # the reader has enough
        sm.sm_crawl_stop(crawl)


show = CFUNCTYPE(None, c_void_p, c_char_p)(print_title)
failed = (sm.sm_config_new(byref(config), error)
          or sm.sm_config_set(config, b"url", sys.argv[1].encode(), error)
          or sm.sm_crawl_new(config, byref(crawl), error)
          or sm.sm_crawl_add_line_visitor(crawl, show, None, error))
signal.signal(signal.SIGINT, lambda *_: sm.sm_crawl_stop(crawl))  # runs on the main thread only
if failed or ThreadPoolExecutor().submit(sm.sm_crawl_run, crawl, None, error).result():
    sys.exit(sm.sm_error_message(error).decode())
