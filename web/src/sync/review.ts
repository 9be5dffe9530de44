// Questions that are due. Grades go by the outbox.
import { holePath, request, withQuery } from "../api/client";
import type { QuestionPatch, Review, ReviewQuery, Standings } from "../api/types";

export const review = (query: ReviewQuery) => request<Review>("GET", withQuery("/review", query));
export const changeQuestion = (id: string, patch: QuestionPatch) => request("PATCH", `/questions/${encodeURIComponent(id)}`, patch);
export const standings = (holeId: string) => request<Standings>("GET", holePath(holeId, "standings"));
