#!/bin/sh
cat parser/ms
