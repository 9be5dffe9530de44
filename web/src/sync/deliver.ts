import { holePath, request } from "../api/client";
import { type HeldWrite, imagesOf, type Write } from "../model/writes";
import { forgetImages, loadImage } from "./image-store";

/** Sends the images that a write names, and then the write. */
export async function deliver({ holeId, write }: HeldWrite): Promise<void> {
  const names = imagesOf(write);
  await Promise.all(names.map((name) => uploadImage(holeId, name)));
  await send(holeId, write);
  if (names.length > 0) await forgetImages(names);
}

function send(holeId: string, write: Write): Promise<void> {
  switch (write.type) {
    case "ask":
      return request("POST", holePath(holeId, "asks"), { ...write.body, id: write.nodeId });
    case "note":
      return request("POST", holePath(holeId, "nodes"), { ...write.body, id: write.nodeId });
    case "document":
      return request("POST", holePath(holeId, "documents"), { ...write.body, id: write.nodeId });
    case "rewrite":
      return request("PUT", holePath(holeId, "nodes", write.nodeId, "text"), write.body);
    case "patch":
      return request("PATCH", holePath(holeId, "nodes", write.nodeId), write.body);
    case "again":
      return request("POST", holePath(holeId, "nodes", write.nodeId, "ask"), write.body);
    case "readdress":
      return request("POST", holePath(holeId, "nodes", write.nodeId, "readdress"), write.body);
    case "stop":
    case "restore":
      return request("POST", holePath(holeId, "nodes", write.nodeId, write.type));
    case "remove":
      return request("DELETE", holePath(holeId, "nodes", write.nodeId));
    case "grade":
      return request("POST", `/questions/${encodeURIComponent(write.questionId)}/grades`, write.body);
    case "ungrade":
      return request("DELETE", `/questions/${encodeURIComponent(write.questionId)}/grades/${write.gradeId}`);
    case "layout":
      return request("PUT", holePath(holeId, "layout"), write.body);
    case "rename":
    case "follow":
      return request("PATCH", holePath(holeId), write.body);
  }
}

async function uploadImage(holeId: string, name: string): Promise<void> {
  // An image that is no longer here was uploaded by an earlier try.
  const image = await loadImage(name);
  if (image) await request("PUT", holePath(holeId, "assets", name), image);
}
