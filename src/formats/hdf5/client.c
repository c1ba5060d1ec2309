/* The HDF5 writer of the shared libsct: it streams the view to the helper sct-hdf5. */
#include "base/diagnostics.h"
#include "base/helper.h"
#include "config.h"
#include "formats/hdf5/protocol.h"
#include "formats/table.h"
#include "profile/merge.h"
#include "profile/pack.h"

#include <errno.h>
#include <string.h>

/* Owns all that is allocated, so that nothing is lost if memory runs out. */
struct client {
  const struct sct_view *view;
  struct sct_hidden_child helper;
  int error;            /* the first errno value; ECHILD if the helper has gone */
  char last_words[256]; /* the start of what the helper has printed */
  FILE *json;
  sct_bytes bytes;
  struct sct_profile names;
  struct sct_process process;
};

static void send_bytes(struct client *client, const void *bytes, size_t size) {
  if (!client->error && !sct_helper_send(client->helper.socket, bytes, size))
    client->error = ECHILD;
}

static void send_frame(struct client *client, const void *bytes, size_t size) {
  send_bytes(client, &size, sizeof size);
  send_bytes(client, bytes, size);
}

static void send_packed(struct client *client, const struct sct_profile *profile,
                        const struct sct_process *process) {
  client->bytes.count = 0;
  sct_pack(&client->bytes, profile, process);
  send_frame(client, client->bytes.at, client->bytes.count);
}

static void forget_rank(struct client *client) {
  sct_process_free(&client->process);
  sct_profile_free(&client->names);
  client->names = sct_profile_empty();
}

static void send_rank(const struct sct_process *process, void *data) {
  struct client *client = data;
  if (client->error) return;
  /* Through a profile of its own, so that the names of all other ranks do not go with it. */
  sct_process_copy(&client->names, &client->process, client->view->profile, process,
                   (struct sct_copy){SCT_ALL_CONTEXTS, true});
  send_packed(client, &client->names, &client->process);
  forget_rank(client);
}

static ssize_t send_json_piece(void *client, const char *bytes, size_t size) {
  if (size) send_frame(client, bytes, size);
  return (ssize_t)size;
}

static bool send_json(struct client *client, bool with_rows) {
  struct sct_view view = *client->view;
  if (!with_rows) view.each_process = NULL;
  return sct_write_json(&view, client->json) && fflush(client->json) == 0;
}

static struct sct_h5_request next_request(struct client *client) {
  struct sct_h5_request request, gone = {SCT_H5_FINISHED, ECHILD};
  size_t length = strlen(client->last_words);
  for (char byte; sct_helper_receive(client->helper.socket, &byte, 1);) {
    if (!byte)
      return sct_helper_receive(client->helper.socket, &request, sizeof request) ? request : gone;
    if (length + 1 < sizeof client->last_words) client->last_words[length++] = byte;
  }
  return gone;
}

static bool answer(struct client *client, int kind) {
  if (kind == SCT_H5_SEND_RANKS)
    return sct_each_process(client->view, SCT_ALL_CONTEXTS, send_rank, client);
  if (kind != SCT_H5_SEND_PROFILE) return send_json(client, kind == SCT_H5_SEND_JSON);
  send_packed(client, client->view->profile, NULL);
  return true;
}

static void serve(void *data) {
  struct client *client = data;
  struct sct_h5_request request;
  /* After a failed send the helper has gone, and this goes on to read what it printed. */
  while ((request = next_request(client)).kind != SCT_H5_FINISHED) {
    if (!answer(client, request.kind)) {
      client->error = ENOMEM;
      return;
    }
    send_frame(client, NULL, 0);
  }
  if (!client->error) client->error = request.error;
}

static int write_through(char *path, const struct sct_view *view, FILE *out) {
  struct client client = {.view = view, .names = sct_profile_empty()};
  client.json = fopencookie(&client, "w", (cookie_io_functions_t){.write = send_json_piece});
  if (!client.json) return ENOMEM;
  char *arguments[] = {path, PACKAGE_VERSION, (char *)view->file, NULL};
  client.error = sct_helper_start(&client.helper, arguments, fileno(out));
  if (!client.error) {
    if (!sct_try(serve, &client)) client.error = ENOMEM;
    sct_hidden_child_end(&client.helper);
  }
  fclose(client.json);
  forget_rank(&client);
  free(client.bytes.at);
  client.last_words[strcspn(client.last_words, "\n")] = '\0';
  if (client.error == ECHILD)
    sct_say("%.200s ended early: %s", path,
            *client.last_words ? client.last_words : "it crashed or was killed");
  return client.error;
}

bool sct_write_hdf5(const struct sct_view *view, FILE *out) {
  char *path = sct_helper_find(SCT_H5_HELPER);
  if (!path)
    sct_say("HDF5 files need the helper " SCT_H5_HELPER
            ", which is neither installed beside this libsct nor in %s",
            SCT_PKGLIBEXECDIR);
  int error = path ? write_through(path, view, out) : ECHILD;
  free(path);
  errno = error;
  return error == 0;
}
