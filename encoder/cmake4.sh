# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Sourced after anchors.sh. x265 4.1 asks for CMake 2.8 and for the old form of two policies, and
# CMake 4 refuses all three.

# Call it right after `edit CMakeLists.txt`. It changes nothing under an older CMake.
allow_cmake_4() {
    local policy
    for policy in CMP0025 CMP0054; do
        before "cmake_policy(SET $policy OLD)" '    if(CMAKE_VERSION VERSION_LESS 4.0)'
        after "cmake_policy(SET $policy OLD)" '    endif()'
    done
    before 'project (x265)' \
        'if(NOT CMAKE_VERSION VERSION_LESS 4.0)' \
        '    set(CMAKE_POLICY_VERSION_MINIMUM 3.10)' \
        '    cmake_minimum_required(VERSION 3.10)' \
        'endif()'
}
