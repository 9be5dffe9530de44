// The library's documents and jobs, and research.
import { request, withQuery } from "../api/client";
import type { DocumentPage, Job, Jobs, JobSummary, NewResearch, Researches } from "../api/types";

const jobPath = (id: string, rest: string) => `/library/ingest/${encodeURIComponent(id)}/${rest}`;

export const isUnderWay = ({ status }: JobSummary) => status === "queued" || status === "processing";

/** The newest, with how far those in hand have come. */
export async function jobs(): Promise<(JobSummary & Partial<Job>)[]> {
  const withProgress = async (job: JobSummary) =>
    job.status === "processing" ? { ...(await request<Job>("GET", jobPath(job.jobId, "status"))), ...job } : job;
  return Promise.all((await request<Jobs>("GET", "/library/ingest")).jobs.map(withProgress));
}

export const cancelJob = (id: string) => request("POST", jobPath(id, "cancel"));
export const addAddress = (url: string) => request("POST", "/library/ingest", { jobId: crypto.randomUUID(), source: { type: "url", url } });
export const addFile = (name: string, file: File) => request("POST", withQuery("/library/uploads", { name }), file);
export const documents = (limit: number) => request<DocumentPage>("GET", withQuery("/library/documents", { limit }));
export const forget = (what: string) => request("POST", "/library/forget", { what });

export const research = () => request<Researches>("GET", "/research");
export const startResearch = (topic: NewResearch) => request("POST", "/research", topic);
export const dismissResearch = (id: string) => request("DELETE", `/research/${encodeURIComponent(id)}`);
