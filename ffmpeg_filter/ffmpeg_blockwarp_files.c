/*
 * The files of an ffmpeg run, which a filter's dump must never replace.
 *
 * SPDX-License-Identifier: MIT
 */

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "libavutil/avstring.h"
#include "libavutil/mem.h"
#include "ffmpeg_blockwarp.h"

static const char *path_of(const char *url)
{
    av_strstart(url, "file:", &url);
    return url;
}

/* Takes over name, which is NULL if memory ran out. */
static int add(BlockwarpFiles *files, char *name)
{
    if (name && av_dynarray_add_nofree(&files->names, &files->count, name) >= 0)
        return 0;
    av_free(name);
    return AVERROR(ENOMEM);
}

static int add_matches(BlockwarpFiles *files, const char *pattern)
{
    glob_t found = { 0 };
    int ret = glob(pattern, 0, NULL, &found) == GLOB_NOSPACE ? AVERROR(ENOMEM) : 0;

    for (size_t i = 0; ret >= 0 && i < found.gl_pathc; i++)
        ret = add(files, av_strdup(found.gl_pathv[i]));
    globfree(&found);
    return ret;
}

static int add_input(BlockwarpFiles *files, AVFormatContext *input)
{
    const char *path = path_of(input->url);
    int ret = add(files, av_strdup(path));

    if (ret >= 0 && !strcmp(input->iformat->name, "image2"))
        ret = add_matches(files, path);
    return ret;
}

/* Adds the files that are open for reading, whether the shell, a nested protocol or the movie filter
 * opened them. Other threads own the descriptors, so only their links are looked at. A link's
 * permissions say how its file was opened. */
static int add_files_being_read(BlockwarpFiles *files)
{
    glob_t found = { 0 };
    int ret = glob("/dev/fd/*", 0, NULL, &found) == GLOB_NOSPACE ? AVERROR(ENOMEM) : 0;

    for (size_t i = 0; ret >= 0 && i < found.gl_pathc; i++) {
        struct stat link, file;
        char *path;

        if (lstat(found.gl_pathv[i], &link) != 0 || link.st_mode & S_IWUSR ||
            stat(found.gl_pathv[i], &file) != 0 || !S_ISREG(file.st_mode) ||
            !(path = realpath(found.gl_pathv[i], NULL)))
            continue;
        ret = add(files, av_strdup(path));
        free(path);
    }
    globfree(&found);
    return ret;
}

int blockwarp_list_files(BlockwarpFiles *files)
{
    int ret = 0;

    for (int i = 0; ret >= 0 && i < nb_input_files; i++)
        ret = add_input(files, input_files[i]->ctx);
    for (int i = 0; ret >= 0 && i < nb_output_files; i++)
        ret = add(files, av_strdup(path_of(output_files[i]->url)));
    return ret < 0 ? ret : add_files_being_read(files);
}

int blockwarp_is_output(const char *name)
{
    struct stat file, output;

    if (stat(name, &file) != 0 || !S_ISREG(file.st_mode))
        return 0;
    for (int i = 0; i < nb_output_files; i++)
        if (stat(path_of(output_files[i]->url), &output) == 0 &&
            output.st_dev == file.st_dev && output.st_ino == file.st_ino)
            return 1;
    return 0;
}
