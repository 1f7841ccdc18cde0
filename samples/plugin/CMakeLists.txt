cmake_minimum_required(VERSION 4.4)
project(contacts LANGUAGES CXX)

find_package(Millrace REQUIRED)
enable_testing()
millrace_add_plugin(contacts
  clean_email.cpp clean_email.yaml
  clean_phone.cpp clean_phone.yaml
  weighted_avg.cpp weighted_avg.yaml
  TESTS cases.yaml)
