"""Hands each of MkDocs's events to the build."""

import os
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config.base import BaseConfigOption, LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger, get_plugins
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from lessonkit.authoring.extension import LessonExtension, register_page
from lessonkit.building.build import Build, BuildFailed, without_instant_navigation
from lessonkit.building.settings import DEFAULTS, Settings
from lessonkit.building.sources import Source, read_source
from lessonkit.building.translations import theme_language
from lessonkit.building.watcher import Watcher
from lessonkit.plugin import speedups, translations
from lessonkit.plugin.reuse import Reuse
from lessonkit.toolchain.results import Results

log = get_plugin_logger("lessonkit")


def _keep_search(config: MkDocsConfig) -> None:
    """Listing any plugin switches the default one off, which nobody means by `plugins: [lessonkit]`."""
    if list(config.plugins) == ["lessonkit"]:
        name = "material/search" if config.theme.name == "material" else "search"
        search = get_plugins()[name].load()()
        search.load_config({})
        config.plugins[name] = search


def _in_later_language(config: MkDocsConfig) -> bool:
    """mkdocs-static-i18n runs the other languages' builds inside the first. To us they are all one."""
    return bool(getattr(config.plugins.get("i18n"), "building", False))


class LessonkitPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    config_scheme = tuple((name, BaseConfigOption[Any]()) for name in DEFAULTS)  # Settings validates them

    def __init__(self) -> None:
        self._results, self._extension = Results(), LessonExtension()
        self._watcher: Watcher | None = None  # only under `mkdocs serve`

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this method makes MkDocs keep the plugin, and so its warm Python, from one build to the next."""
        self._watcher = Watcher() if command == "serve" else None

    def on_shutdown(self) -> None:
        self._results.close()
        if self._watcher:
            self._watcher.stop()

    @event_priority(100)
    def _before_other_plugins(self, config: MkDocsConfig) -> None:
        config.markdown_extensions = [e for e in config.markdown_extensions if e not in ("lessonkit", self._extension)]
        _keep_search(config)
        speedups.prepare_templates(config)

    @event_priority(-100)
    def _after_other_plugins(self, config: MkDocsConfig) -> None:
        config.markdown_extensions.append(self._extension)  # type: ignore[arg-type]
        if _in_later_language(config):
            return
        settings = Settings(self.config, config.config_file_path)
        if self._watcher:
            self._watcher.watch([Path(config.docs_dir), *settings.paths])
        name, language = config.site_name, str(config.theme.get("language", "en"))
        try:
            self.build = Build(
                settings, self._results, log, name, language, config.extra_javascript, bool(self._watcher)
            )
        except BuildFailed as error:
            raise PluginError(str(error)) from error
        config.extra_css.insert(0, self.build.site.stylesheet)

    on_config = CombinedEvent(_before_other_plugins, _after_other_plugins)

    def _source(self, file: File) -> Source:
        label = os.path.relpath(file.abs_src_path, self.build.settings.root) if file.abs_src_path else file.src_uri
        return read_source(getattr(file, "norm_src_uri", file.src_uri), label, lambda: file.content_string)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self.build.add_sources(
            [self._source(f) for f in files if f.is_documentation_page()], "i18n" not in config.plugins
        )
        translations.move(self.build.translations, files, config)

    @event_priority(-100)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        build, self._files, self._names = self.build, files, dict[int, str]()
        order = [translations.version_of(page.file, config).name for page in nav.pages]
        build.order += order
        build.translations.put_in_order(order, (file.src_uri for file in files.documentation_pages()))
        if "licences.txt" not in files.src_uris:  # so that a page can link to it
            files.append(File.generated(config, "licences.txt", content=""))
        for file in files.documentation_pages():  # under --dirty, a page would miss a change to a module
            Path(file.abs_dest_path).unlink(missing_ok=True)
        settings = build.settings
        switches = build.maths, settings.solutions
        self._reuse = Reuse(files, config, settings.course.launch, settings.catalogues, settings.seconds, *switches)

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        name, lang, original = translations.version_of(page.file, config)
        source = self._source(page.file)
        if source.unreadable:  # MkDocs would give up on the whole site
            page.file.content_string = ""
        self._names[id(page)] = name
        self.build.add_page(name, source, page.url, lang, self._source(original) if original else None)

    @event_priority(-1000)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str | None:
        ours = self.build.site.pages[self._names[id(page)]]
        if excerpt := getattr(page, "excerpt", None):  # Material's blog converts a post again for each index
            register_page(excerpt.md, ours.lesson, copies=True)
        self._extension.lesson, page.markdown = ours.lesson, markdown
        self._put_back = self._reuse.convert(page, ours, config, files)
        return page.markdown

    @event_priority(1000)
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str | None:
        self._extension.lesson = None  # a page that was reused has not taken it
        self._put_back()
        self.build.converted(self._names[id(page)])
        return page.content

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        try:
            self.build.verify(config.strict)
        except BuildFailed as error:
            raise PluginError(str(error)) from error
        for page in (file.page for file in files if file.page and id(file.page) in self._names):
            self.build.add_content(self._names[id(page)], page.content or "", str(page.title), page.meta)
        unlinked = set(map(str, self.build.unlinked_data()))
        for file in [file for file in files.media_files() if file.abs_src_path in unlinked]:
            files.remove(file)
        speedups.prepare_output(env, config)
        if self._watcher:
            speedups.reuse_themed_pages(env, config, files)

    @event_priority(-100)
    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        build, name = self.build, self._names[id(page)]
        if translation := build.translations.of.get(name):
            names = build.translations.pages.get(translation.lang, [])
            context["nav"] = translations.navigation(page, names, self._files) or context["nav"]
            config.theme["language"] = theme_language(translation.lang, config.theme.dirs) or build.language
        page.content = build.content(name, page.content or "")

    @event_priority(50)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        if (name := self._names[id(page)]) in self.build.translations.of:
            config.theme["language"] = self.build.language
        return self.build.document(name, speedups.with_fewer_restyles(output))

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return without_instant_navigation(output)

    @event_priority(-101)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if not _in_later_language(config):
            self.build.write_assets(Path(config.site_dir))

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        if self._watcher:
            speedups.watch(server, self._watcher, config)
