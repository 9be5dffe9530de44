import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Card } from "../model/card";
import { levelOf, pathsIn } from "../model/file-tree";
import { useModel, useNavigation } from "../state/context";
import { Icon } from "../ui/icon";
import { isComposing } from "../ui/keys";
import { plural } from "../ui/plural";
import { showError } from "../ui/toasts";
import "./file-tree.css";

const MOST_MATCHES = 100;
const FILES_AT_ONCE = 300;

interface Place {
  /** The path of the file being read. */
  current: string | undefined;
  open: (path: string) => void;
}

/** A folder's files. Only the levels that are unfolded are in the page. */
export function FileTree({ folder, current }: { folder: Card; current?: string }) {
  const model = useModel();
  const navigation = useNavigation();
  const [query, setQuery] = useState("");
  useLayoutEffect(() => model.bodies.use(folder), [folder]);
  const listing = folder.body.value;
  const paths = useMemo(() => pathsIn(listing ?? ""), [listing]);
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = words.length > 0 ? paths.filter((path) => words.every((word) => path.toLowerCase().includes(word))) : undefined;

  const open = async (path: string) => {
    const opened = folder.children.find(({ node }) => node.document?.name === path || (node.document && node.title === path));
    const card = opened ?? model.card(await model.link.openFile({ path, folder_id: folder.id }));
    if (card) navigation.visit(card);
  };
  const place = { current, open: (path: string) => void open(path).catch(showError) };
  if (listing === undefined) return null;
  return (
    <nav class="file-tree" aria-label={`Files of ${folder.title}`}>
      <input
        type="search"
        aria-label="Find a file"
        placeholder={`Find among ${plural(paths.length, "file")}`}
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && matches?.[0] && place.open(matches[0])}
      />
      {matches ? (
        <ul>
          {matches.slice(0, MOST_MATCHES).map((path) => (
            <File key={path} path={path} name={path} place={place} />
          ))}
          {matches.length === 0 && <li>No file has that in its path.</li>}
        </ul>
      ) : (
        <Level paths={paths} prefix="" place={place} />
      )}
    </nav>
  );
}

function Level({ paths, prefix, place }: { paths: string[]; prefix: string; place: Place }) {
  const { folders, files } = useMemo(() => levelOf(paths, prefix), [paths]);
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  return (
    <ul>
      {Array.from(folders, ([name, within]) => (
        <Subfolder key={name} name={name} paths={within} prefix={`${prefix}${name}/`} place={place} />
      ))}
      {files.slice(0, limit).map((path) => (
        <File key={path} path={path} name={path.slice(prefix.length)} place={place} />
      ))}
      {files.length > limit && (
        <li>
          <button type="button" class="link" onClick={() => setLimit(limit + FILES_AT_ONCE)}>
            Show more ({files.length - limit})
          </button>
        </li>
      )}
    </ul>
  );
}

function Subfolder({ name, paths, prefix, place }: { name: string; paths: string[]; prefix: string; place: Place }) {
  const [isOpen, setOpen] = useState(place.current?.startsWith(prefix) ?? false);
  return (
    <li>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name={isOpen ? "down" : "right"} />
        <bdi>{name}</bdi>
      </button>
      {isOpen && <Level paths={paths} prefix={prefix} place={place} />}
    </li>
  );
}

function File({ path, name, place }: { path: string; name: string; place: Place }) {
  return (
    <li>
      <button type="button" aria-current={path === place.current || undefined} onClick={() => place.open(path)}>
        <Icon name="file" />
        <bdi>{name}</bdi>
      </button>
    </li>
  );
}
