"""Waiting for other threads and processes."""

import time

import psutil


def until(condition):
    for _ in range(1500):
        if found := condition():
            return found
        time.sleep(0.1)
    raise AssertionError("it never happened")


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
