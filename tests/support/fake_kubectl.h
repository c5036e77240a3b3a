/* Setting up the stand-in of tests/support/fake-kubectl, in the folder bin. */
#ifndef TESTS_SUPPORT_FAKE_KUBECTL_H
#define TESTS_SUPPORT_FAKE_KUBECTL_H

#include "support/test.h"

/* What `kubectl get RESOURCE` lists: objects in JSON, between commas. */
void fake_kubectl_list(const char *resource, const char *items);

/* Makes bin/kubectl, which lists the nodes and queues of that recording, and no jobs. */
void fake_kubectl_serve(const char *recording);

#endif
