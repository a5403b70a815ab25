#include "report/doubts.h"

#include <string.h>

#include "core/text.h"

typedef struct {
  const char *name, *sentence;
} Wording;

static Wording wording_of(Arena* arena, const EstimatedBody* body, Doubt doubt) {
  const Confidence* figures = &body->confidence;
  switch (doubt) {
    case DOUBT_LITTLE_SEEN:
      return (Wording){"little_seen",
                       arena_format(arena,
                                    "Only %.0f%% of its surface was seen, which leaves its shape "
                                    "or its pose open; add a view from another side.",
                                    100 * figures->seen_share)};
    case DOUBT_HIDDEN_SIZE:
      return (Wording){"hidden_size",
                       "No view shows how far it reaches into hidden space, so its size is a "
                       "guess; add a view from another side, or give it a mesh."};
    case DOUBT_NO_DEPTH:
      return (Wording){"no_depth",
                       "Much of its mask has no depth, as on glass or shiny metal; fill in the "
                       "depth, or give it an exact mesh."};
    case DOUBT_INVENTED:
      return (Wording){"invented",
                       arena_format(arena,
                                    "To hold it, %.0f%% of its volume was invented; check its "
                                    "mask, and whether something unseen carries it.",
                                    100 * figures->invented_share)};
    case DOUBT_DENSITY:
      return (Wording){"density",
                       arena_format(arena,
                                    "It is in balance only with a density that is changed by a "
                                    "factor of %.1f; check its shape, and what it rests on.",
                                    figures->density_change)};
    case DOUBT_FRICTION:
      return (Wording){"friction",
                       arena_format(arena,
                                    "It needs a friction of %.2f, which is nearly all that it has; "
                                    "check the friction of it and of what it touches.",
                                    figures->least_friction)};
    case DOUBT_LOOSE_FIT:
      return (Wording){"loose_fit",
                       "It misses part of its points or of its silhouette; check its mask, and "
                       "any mesh and pose."};
  }
  return (Wording){0};
}

typedef LIST(Wording) Wordings;

static Wordings word_doubts(Arena* arena, const EstimatedBody* body) {
  Wordings wordings = {0};
  for (unsigned doubt = 1; doubt && doubt <= body->confidence.doubts; doubt <<= 1)
    if (body->confidence.doubts & doubt) PUSH(arena, wordings, wording_of(arena, body, doubt));
  return wordings;
}

TextList doubt_names(Arena* arena, const EstimatedBody* body) {
  const Wordings wordings = word_doubts(arena, body);
  TextList names = {0};
  for (int i = 0; i < wordings.count; i++) PUSH(arena, names, wordings.items[i].name);
  return names;
}

unsigned doubt_named(Arena* arena, const char* name) {
  for (unsigned doubt = 1; name; doubt <<= 1) {
    const char* own = wording_of(arena, &(EstimatedBody){0}, doubt).name;
    if (!own) break;
    if (strcmp(own, name) == 0) return doubt;
  }
  return 0;
}

const char* doubt_reason(Arena* arena, const EstimatedBody* body) {
  const Wordings wordings = word_doubts(arena, body);
  Text reason = {.arena = arena};
  for (int i = 0; i < wordings.count; i++)
    text_format(&reason, "%s%s", i ? " " : "", wordings.items[i].sentence);
  return reason.data;
}
