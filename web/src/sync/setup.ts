// Who answers, and the settings that a page may change.
import { request } from "../api/client";
import type { AttachedAgents, Checks, Discovery, Hosts, Imported, Responder, ResponderSettings, SettingsPatch, ShownSettings } from "../api/types";

export const discover = () => request<Discovery>("POST", "/discovery");
export const hosts = () => request<Hosts>("GET", "/hosts");
export const registerHost = (id: string) => request("POST", `/hosts/${encodeURIComponent(id)}/registration`);
export const attachedAgents = () => request<AttachedAgents>("GET", "/agents");
export const setFollowing = (id: string, following: boolean) => request("PUT", `/agents/${encodeURIComponent(id)}/following`, { following });
export const removeResponder = (name: string) => request("DELETE", `/responders/${encodeURIComponent(name)}`);
export const settings = () => request<ShownSettings>("GET", "/settings");
export const changeSettings = (patch: SettingsPatch) => request("PATCH", "/settings", patch);
export const doctor = () => request<Checks>("GET", "/doctor");
export const openTour = () => request<Imported>("POST", "/tour");

/** One is added only once it has answered this real request. */
export const tryResponder = (responder: ResponderSettings) => request<Responder>("POST", "/responder-trials", responder);
export const addResponder = (responder: ResponderSettings) => request<Responder>("POST", "/responders", responder);
